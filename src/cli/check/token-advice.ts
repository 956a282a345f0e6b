import type { ReportedLink } from "../../contract/formats/report.ts";
import { fragmentOf, withoutFragment } from "../../rules/address/address.ts";
import { POLITENESS } from "../../rules/limits.ts";
import { evidenceOf, needsPage, planLookUp } from "../../rules/look-ups/apis.ts";
import { GITHUB } from "../../rules/look-ups/github.ts";
import { plural, roughly } from "../../rules/wording.ts";

/** Fewer take only seconds. */
const LINKS_WORTH_A_WORD = 10;

/** What GitHub's API would have saved a run that it did not serve, if that is worth saying. */
export function adviseOnToken(links: ReportedLink[], hasToken: boolean): string | null {
  const asked = links.filter(({ verdict, cached }) => verdict === "ok" && !cached);
  if (asked.some(({ evidence }) => evidence === evidenceOf(GITHUB))) return null;
  const addresses = Map.groupBy(asked, ({ url }) => withoutFragment(url));
  const { length } = [...addresses].filter(
    ([address, own]) =>
      planLookUp(address)?.api === GITHUB &&
      !needsPage(
        address,
        own.map(({ url }) => fragmentOf(url)),
      ),
  );
  if (length < LINKS_WORTH_A_WORD) return null;
  const cost = `${plural(length, "link")} to GitHub took a request each, or at least ${roughly(length * POLITENESS.gapMs)}.`;
  return hasToken
    ? `${cost} GitHub's API did not answer for them: GITHUB_TOKEN may be wrong, expired or at its limit.`
    : `${cost} With GITHUB_TOKEN set, its API confirms a hundred at a time. The token needs no permissions.`;
}
