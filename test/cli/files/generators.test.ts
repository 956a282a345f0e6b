import { expect, test } from "vitest";
import { checkFiles } from "../../../src/cli/files/check-files.ts";
import { labelsOf } from "../../generators/cases/case.ts";
import { CASES } from "../../generators/cases/index.ts";
import { folderWith } from "./folder.ts";

const SAVED = { "as written": (text: string) => text, "with CRLF": (text: string) => text.replaceAll("\n", "\r\n") };

test.each(CASES.flatMap((one) => Object.entries(SAVED).map(([how, save]) => ({ ...one, how, save }))))(
  "$generator: $name, $how",
  async (one) => {
    const folder = folderWith(
      Object.fromEntries(Object.entries(one.files).map(([name, text]) => [name, one.save(text)])),
    );
    const { local, generators } = await checkFiles([`${folder}/${one.target}`]);
    const found = local.flatMap(({ reason, sources }) =>
      sources.map(({ label, written }) => [
        label || written,
        reason === "ok" ? "ok" : reason.replace(/not-found|missing-fragment/, "broken"),
      ]),
    );
    const labelled = found.filter(
      ([label = "", verdict]) => /^(live|dead|refused) \d+$/.test(label) || verdict !== "ok",
    );
    const expected = labelsOf(one).map((label) => [label, label.startsWith("live") ? "ok" : "broken"]);
    expect(Object.fromEntries(labelled)).toEqual(Object.fromEntries(expected));
    expect(generators.map(({ name }) => name)).toContain(one.generator);
  },
);
