import { checkLinks, linkErrand } from "../checks/link-errand.ts";
import { obstacleFor, type Repair } from "../contract/repairs.ts";
import type { Report } from "../probe/gate.ts";
import { withoutFragment } from "../rules/address/address.ts";
import { type Result, verdictOf } from "../rules/verdict/result.ts";
import { listPatternsInForce } from "./patterns.ts";
import type { OpenLink, RepairContext, Repairer } from "./repairer.ts";
import { type RewritePattern, rewrite } from "./rewrites.ts";

const ADDRESSES_TRIED = 3;

/** Tries one host's patterns on its broken links. */
export class RewriteRepairer implements Repairer {
  readonly #context: RepairContext;
  #patterns: RewritePattern[] | undefined;

  constructor(context: RepairContext) {
    this.#context = context;
  }

  async repair({ url }: OpenLink): Promise<Repair | null> {
    this.#patterns ??= await listPatternsInForce(this.#context.env, url);
    const addresses = new Set(this.#patterns.flatMap((pattern) => rewrite(url, pattern) ?? []));
    let failure: Repair | null = null;
    for (const address of [...addresses].slice(0, ADDRESSES_TRIED)) {
      const result = await this.#check(address);
      if (verdictOf(result) === "ok") return { url: address };
      failure ??= { obstacle: obstacleFor(result, "rewrite-fails") };
    }
    return failure;
  }

  /** Checks an address as a link of this check would be, but takes the result instead of recording it. */
  #check(url: string): Promise<Result> {
    const { check, errand, ...context } = this.#context;
    const asLink = linkErrand(check, errand.caller.proven, withoutFragment(url), [url]);
    return new Promise((resolve, reject) => {
      const report = (one: Report): void => {
        if (one.kind === "settled") resolve(one.result);
      };
      checkLinks(asLink, { ...context, report }).catch(reject);
    });
  }
}
