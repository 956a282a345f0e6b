import { Command } from "commander";
import { Suggestion } from "../contract/checks.ts";
import { addSharedOptions, type Settings } from "./check/settings.ts";
import { addConnectionOptions, type ConnectionOptions } from "./connection.ts";
import { listOf, oneOf } from "./option-values.ts";

export interface FixOptions extends Settings, ConnectionOptions {
  write?: boolean;
  only?: Suggestion["kind"][];
  archiveNow?: boolean;
  config?: string;
}

const kinds = Suggestion.shape.kind.options;

export const fixCommand = new Command("fix")
  .description("show a diff that repairs the links in HTML and Markdown files")
  .argument("<paths...>", "files, folders or globs")
  .option("--write", "change the files")
  .option("--only <kinds>", `make only these repairs: ${kinds.join(", ")}`, listOf(oneOf(kinds)))
  .option("--archive-now", "use an archive copy for a link that is broken, but not yet known to be dead");
addConnectionOptions(addSharedOptions(fixCommand)).action(async (paths: string[], options: FixOptions) => {
  const { fix } = await import("./fix/fix.ts");
  process.exitCode = await fix(paths, options);
});
