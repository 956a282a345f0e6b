import { statSync } from "node:fs";
import { access, constants, writeFile } from "node:fs/promises";
import { dirname, extname } from "node:path";
import type { LinkView } from "../../contract/checks.ts";
import { FORMAT_NAMES, FORMATS, type FormatName } from "../../contract/formats/formats.ts";
import { describeShortfall, type Report } from "../../contract/formats/report.ts";
import type { CheckOptions } from "../check.ts";
import { fileErrorFor } from "../files/find-files.ts";
import { colorsFor, plainLines, say } from "../terminal.ts";
import { toText } from "./text-report.ts";

/** To be asked before a long check, rather than found out after it. */
export async function requireWritable(path: string): Promise<void> {
  await access(dirname(path), constants.W_OK).catch(fileErrorFor(dirname(path), "written"));
  if (statSync(path, { throwIfNoEntry: false })?.isDirectory()) throw new Error(`${path} is a folder. Name a file.`);
}

export async function printReport(report: Report & { links: LinkView[] }, options: CheckOptions): Promise<void> {
  const { output, verbose = false, format = formatOfFile(output) } = options;
  if (format === "text" || output) {
    process.stdout.write(toText(report, { colors: colorsFor(process.stdout), verbose }));
  }
  if (output) {
    const colors = colorsFor(null);
    const content = format === "text" ? toText(report, { colors, verbose }) : FORMATS[format].write(report);
    await writeFile(output, content).catch(fileErrorFor(output, "written"));
  } else if (format !== "text") {
    for await (const piece of FORMATS[format].write(report)) {
      process.stdout.write(process.stdout.isTTY ? plainLines(piece) : piece);
    }
    const shortfall = describeShortfall(report.summary);
    if (shortfall !== null) say(`Not complete: ${shortfall}`);
  }
}

function formatOfFile(path = ""): FormatName | "text" {
  return FORMAT_NAMES.find((name) => `.${FORMATS[name].extension}` === extname(path).toLowerCase()) ?? "text";
}
