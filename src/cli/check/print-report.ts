import { statSync } from "node:fs";
import { access, constants, writeFile } from "node:fs/promises";
import { dirname, extname } from "node:path";
import { FORMAT_NAMES, FORMATS, type FormatName } from "../../contract/formats/formats.ts";
import { describeShortfall } from "../../contract/formats/report.ts";
import type { CheckOptions } from "../check.ts";
import { fileErrorFor } from "../files/file-error.ts";
import { colorsFor, plainLines, say } from "../terminal.ts";
import { isUnderActions, toAnnotations, withoutCommands, writeStepSummary } from "./actions.ts";
import { type RunReport, toText } from "./text-report.ts";

/** To be asked before a long check, rather than found out after it. */
export async function requireWritable(path: string): Promise<void> {
  await access(dirname(path), constants.W_OK).catch(fileErrorFor(dirname(path), "written"));
  if (statSync(path, { throwIfNoEntry: false })?.isDirectory()) throw new Error(`${path} is a folder. Name a file.`);
}

export async function printReport(report: RunReport, options: CheckOptions): Promise<void> {
  const { output, verbose = false, format = formatOfFile(output) } = options;
  const isTextShown = format === "text" || output;
  if (isTextShown) {
    const text = toText(report, { colors: colorsFor(process.stdout), verbose });
    process.stdout.write(isUnderActions() ? withoutCommands(text) : text);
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
  if (isUnderActions()) {
    // The runner reads both streams, and a program may be reading stdout.
    (isTextShown ? process.stdout : process.stderr).write(toAnnotations(report));
    await writeStepSummary(report, output);
  }
}

function formatOfFile(path = ""): FormatName | "text" {
  return FORMAT_NAMES.find((name) => `.${FORMATS[name].extension}` === extname(path).toLowerCase()) ?? "text";
}
