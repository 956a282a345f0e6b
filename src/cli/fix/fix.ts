import { describeShortfall, type Place } from "../../contract/formats/report.ts";
import type { Obstacle } from "../../contract/repairs.ts";
import { plural } from "../../rules/wording.ts";
import { loadSettings } from "../check/config.ts";
import { describeReading, gather } from "../check/gather.ts";
import { type Inputs, isPage, readInputs } from "../check/inputs.ts";
import { STDIN } from "../check/read-files.ts";
import { judgeUnasked } from "../check/web-links.ts";
import { withService } from "../connection.ts";
import { EXIT } from "../exit-codes.ts";
import { FileError } from "../files/file-error.ts";
import { type Fix, planFix, writeFix } from "../files/fix-file.ts";
import { Project } from "../files/project.ts";
import type { LocalRepair } from "../files/types.ts";
import type { FixOptions } from "../fix.ts";
import { catchInterrupts, interrupted } from "../interrupt.ts";
import { colorsFor, plainLines, say } from "../terminal.ts";
import { findRepairs, type Repairs } from "./find-repairs.ts";
import { type FixKind, WEB_KINDS } from "./kinds.ts";

/** With these, another run may find a repair that this one did not. */
const DOUBTS: Obstacle[] = ["archive-silent", "our-fault"];

/** Prints the diff on stdout and all else on stderr. Returns the exit code. */
export async function fix(paths: string[], given: FixOptions): Promise<number> {
  const page = paths.find(isPage);
  if (page) throw new Error(`${page} is a web page, and only files can be fixed. Try: doorknock check --suggest https`);
  if (paths.includes(STDIN)) throw new Error("Only files can be fixed, not a document on stdin.");
  const options = await loadSettings(given);
  const isWanted = (kind: FixKind): boolean => options.only?.includes(kind) ?? true;
  const offline = options.offline || !WEB_KINDS.some(isWanted);
  const inputs = await readInputs(paths, { ...options, offline, isThorough: true });
  for (const line of describeReading(inputs)) say(line);
  const unasked = judgeUnasked(inputs, options);
  const repairs: Repairs = unasked
    ? { outcome: unasked, byUrl: new Map(), heldBack: new Set() }
    : await withService(options, (client) => findRepairs(client, inputs.listed, options));
  if (interrupted.aborted) throw new Error("Cancelled. No file was changed.");

  const replacements = new Map([...repairs.byUrl].map(([from, { url }]) => [from, url]));
  const local = inputs.repairs.filter(({ kind }) => isWanted(kind));
  const { fixes, faults } = await fixFiles(inputs, replacements, local, options);
  const { summary, links } = gather(inputs, repairs.outcome, null);
  const mendable = new Set<Place>(inputs.repairs.map(({ source }) => source));
  const unrepaired = links
    .filter(({ url, verdict }) => verdict === "broken" && !repairs.byUrl.has(url) && !repairs.heldBack.has(url))
    .filter(({ sources }) => sources.some((place) => !mendable.has(place)));
  for (const remark of describeFixes(fixes, repairs, options)) say(remark);
  if (unrepaired.length > 0)
    say(`No repair is known for ${plural(unrepaired.length, "broken link")}. See: doorknock check`);
  const doubts = links.flatMap(({ unsuggested }) => unsuggested.filter(({ reason }) => DOUBTS.includes(reason)));
  for (const [why, { length }] of Map.groupBy(doubts, (doubt) => doubt.why)) say(`${plural(length, "link")}: ${why}`);
  const shortfalls = [describeShortfall(summary), ...faults].filter((shortfall) => shortfall !== null);
  for (const shortfall of shortfalls) say(`Not complete: ${shortfall}`);
  return shortfalls.length > 0 ? EXIT.notChecked : EXIT.clean;
}

type Made = Pick<Fix, "changes" | "leftAlone">;

/** One file that cannot be changed does not keep the others from it. */
async function fixFiles(
  inputs: Inputs,
  replacements: Map<string, string>,
  local: LocalRepair[],
  { write, root, baseUrl }: FixOptions,
): Promise<{ fixes: Made[]; faults: string[] }> {
  const fixes: Made[] = [];
  const faults: string[] = [];
  const project = new Project({ root, baseUrl });
  const localByFile = Map.groupBy(local, ({ source }) => source.page);
  const replaced = inputs.listed.filter(({ url }) => replacements.has(url));
  const holding = new Set(replaced.flatMap(({ sources }) => sources.map(({ page }) => page)));
  const files = inputs.files.filter((file) => holding.has(file) || localByFile.has(file));
  catchInterrupts();
  for (const [index, file] of files.entries()) {
    try {
      const planned = await planFix(file, replacements, localByFile.get(file), project);
      if (interrupted.aborted) {
        faults.push(`Cancelled, with ${plural(files.length - index, "file")} still to do.`);
        break;
      }
      if (write) await writeFix(planned);
      printDiff(planned.diff);
      fixes.push({ changes: planned.changes, leftAlone: planned.leftAlone });
    } catch (error) {
      if (!(error instanceof FileError)) throw error;
      faults.push(error.message);
    }
  }
  return { fixes, faults };
}

/** Exact for a pipe, where `git apply` may be reading. */
function printDiff(diff: string): void {
  const { red, green, cyan } = colorsFor(process.stdout);
  const shown = process.stdout.isTTY ? plainLines(diff) : diff;
  process.stdout.write(shown.replace(/^-.*/gm, red).replace(/^\+.*/gm, green).replace(/^@@.*/gm, cyan));
}

function* describeFixes(fixes: Made[], { byUrl, heldBack }: Repairs, options: FixOptions): Generator<string> {
  const changes = fixes.flatMap((made) => made.changes);
  const files = fixes.filter((made) => made.changes.length > 0).length;
  const extent = `${plural(changes.length, "link")} in ${plural(files, "file")}`;
  if (changes.length === 0) yield "Nothing to change.";
  else yield options.write ? `Changed ${extent}.` : `This would change ${extent}. Add --write to do it.`;

  const copies = changes.filter(({ from }) => byUrl.get(from)?.kind === "archive").length;
  if (copies > 0) {
    const why = options.archiveNow ? "broken today, as --archive-now asks" : "that your monitors have found dead";
    yield `Archive copies stand in for ${plural(copies, "link")} ${why}.`;
  }
  for (const { from, to, source } of fixes.flatMap((made) => made.leftAlone)) {
    yield `${source.page}:${source.line}: change ${from} to ${to} by hand. It cannot be done safely here.`;
  }
  if (heldBack.size > 0) {
    yield "These are broken and have an archive copy, but may come back: no monitor has found them dead.";
    for (const url of heldBack) yield `  ${url}`;
    yield "To use the copies all the same, add --archive-now.";
  }
}
