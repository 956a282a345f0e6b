// MODEL_SEEDS=1-3000 tries that range of seeds.
import { afterAll, test, vi } from "vitest";
import { Simulation } from "./simulation.ts";
import { Story } from "./story.ts";
import { type Trouble, World } from "./world.ts";

vi.mock("cloudflare:workers", () => ({
  DurableObject: class {
    constructor(ctx, env) {
      Object.assign(this, { ctx, env });
    }
  },
}));
vi.useFakeTimers({ toFake: ["Date"] });
// The errors that are made on purpose would be logged.
vi.spyOn(console, "error").mockImplementation(() => {});
afterAll(() => vi.useRealTimers());

const RUNS = 24;
const TROUBLES: Trouble[] = ["quota", "resolver", "network", "database", ...Array(10).fill(null)];
const OUTSIDE = Array.from({ length: 9 }, (_, index) => `http://outside${index}.test/page`);
const [first, last = first] = (process.env.MODEL_SEEDS ?? "1-20").split("-").map(Number);

test.for(Array.from({ length: last - first + 1 }, (_, index) => first + index))(
  "months of a site that changes at random, seed %i",
  async (seed) => {
    vi.setSystemTime("2030-01-01");
    const world = new World(seed, "http://127.0.0.1:8080", OUTSIDE);
    const story = new Story(world, seed);
    using simulation = new Simulation(world);
    await simulation.start();
    story.check(await simulation.look());

    for (let run = 0; run < RUNS; run++) {
      await story.change((url, dismissed) => simulation.dismiss(url, dismissed));
      const wish = world.pick(TROUBLES);
      // With no working site left to ask, a network that is down cannot be told from sites that are.
      const trouble = wish === "network" && story.model.witnesses < 2 ? null : wish;
      const room = trouble === "quota" ? world.pick([1, 3, 6, 9]) : undefined;
      Object.assign(simulation, { trouble, room });
      await simulation.passDays(world.pick([1, 1, 3, 4, 7, 8, 15]));
      story.check(await simulation.look(), trouble, room);
    }

    world.mendPages();
    simulation.room = undefined;
    for (const days of [1, 1]) {
      await simulation.passDays(days);
      story.check(await simulation.look());
    }
    story.model.checkSettled(await simulation.look());
  },
);
