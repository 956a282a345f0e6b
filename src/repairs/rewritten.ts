import type { CheckRun } from "../checks/owner/run.ts";
import { visitLinks } from "../checks/visit-link.ts";
import { obstacleFor, type Repair } from "../contract/repairs.ts";
import { withoutFragment } from "../rules/address/address.ts";
import { verdictOf } from "../rules/verdict/result.ts";
import { listPatternsInForce } from "./patterns.ts";
import type { OpenLink, Repairer } from "./repairer.ts";
import { type RewritePattern, rewrite } from "./rewrites.ts";

const ADDRESSES_TRIED = 3;

/** Tries one host's patterns on its broken links. */
export class RewriteRepairer implements Repairer {
  readonly #run: CheckRun;
  #patterns: RewritePattern[] | undefined;

  constructor(run: CheckRun) {
    this.#run = run;
  }

  async repair({ url }: OpenLink): Promise<Repair | null> {
    const { env, ask, check } = this.#run;
    this.#patterns ??= await this.#run.patiently(() => listPatternsInForce(env, url));
    const addresses = new Set(this.#patterns.flatMap((pattern) => rewrite(url, pattern) ?? []));
    let failure: Repair | null = null;
    for (const address of [...addresses].slice(0, ADDRESSES_TRIED)) {
      // Checked as a link of this check would be.
      for (const [, result] of await visitLinks(ask, withoutFragment(address), [address], check.terms)) {
        if (verdictOf(result) === "ok") return { url: address };
        failure ??= { obstacle: obstacleFor(result, "rewrite-fails") };
      }
    }
    return failure;
  }
}
