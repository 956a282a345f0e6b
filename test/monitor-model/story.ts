import { Model, type Surfaces } from "./model.ts";
import type { Trouble, World } from "./world.ts";

/** One monitor's months, run by run. Whoever drives it lets the days pass between `change` and `check`. */
export class Story {
  readonly world: World;
  readonly model: Model;
  readonly #seed: number;
  readonly #log: string[] = [];

  constructor(world: World, seed: number) {
    this.world = world;
    this.model = new Model(world);
    this.#seed = seed;
  }

  /** Changes the world, and now and then a dismissal. */
  async change(dismiss: (url: string, dismissed: boolean) => Promise<unknown>) {
    const { world, model } = this;
    const url = world.pick(model.watched);
    if (url && world.random() < 0.15) {
      const dismissed = !model.dismissed.delete(url);
      if (dismissed) model.dismissed.add(url);
      await dismiss(url, dismissed);
    }
    for (let count = 0; count < 3; count++) world.change();
  }

  check(seen: Surfaces, trouble: Trouble = null, room?: number) {
    const pages = [...this.world.pages].map(([path, { mode, links }]) => `${path} ${mode}: ${links.join(" ")}`);
    this.#log.push(`trouble: ${trouble}, missing links: ${seen.monitor.missingLinks}`, ...pages, "");
    try {
      this.model.check(seen, trouble, room);
    } catch (error: any) {
      error.message += `\nSeed ${this.#seed} ended so:\n${this.#log.slice(-32).join("\n").replaceAll(this.world.origin, "")}`;
      throw error;
    }
  }
}
