import { existsSync } from "node:fs";
import writeFileAtomic from "write-file-atomic";
import { z } from "zod";
import type { LinkView } from "../../contract/checks.ts";
import type { Verdict } from "../../rules/verdict/reasons.ts";
import { fileErrorFor } from "../files/find-files.ts";
import { readText } from "../text-files.ts";

/** The URLs that are known to fail. A file that is no baseline is refused even when it is about to be written. */
export async function readBaseline(path: string, { mayBeNew }: { mayBeNew: boolean }): Promise<Set<string>> {
  if (!existsSync(path)) {
    if (mayBeNew) return new Set();
    throw new Error(`The baseline ${path} does not exist. Make it with --write-baseline.`);
  }
  const text = await readText(path);
  try {
    return new Set(z.array(z.string()).parse(JSON.parse(text)));
  } catch {
    throw new Error(`${path} is not a baseline, which is a JSON list of URLs.`);
  }
}

/** A known link leaves the baseline only once it works or is gone, not because its site was silent today. */
export function nextBaseline(known: ReadonlySet<string>, links: LinkView[], failOn: readonly Verdict[]): Set<string> {
  const stays = ({ url, verdict }: LinkView): boolean =>
    failOn.includes(verdict) || (known.has(url) && verdict !== "ok");
  return new Set(links.filter(stays).map(({ url }) => url));
}

/** Sorted, and one URL a line, so that a change to it can be reviewed. */
export async function writeBaseline(path: string, urls: ReadonlySet<string>): Promise<void> {
  await writeFileAtomic(path, `${JSON.stringify([...urls].sort(), null, 2)}\n`).catch(fileErrorFor(path, "written"));
}
