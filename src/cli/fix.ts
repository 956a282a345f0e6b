import { Command } from "commander";
import { addSharedOptions, type Settings } from "./check/settings.ts";
import { addConnectionOptions, type ConnectionOptions } from "./connection.ts";
import { FIX_KINDS, type FixKind } from "./fix/kinds.ts";
import { listOf, oneOf } from "./option-values.ts";

export interface FixOptions extends Settings, ConnectionOptions {
  write?: boolean;
  only?: FixKind[];
  archiveNow?: boolean;
  config?: string;
}

export const fixCommand = new Command("fix")
  .description("show a diff that repairs the links in documents")
  .argument("<paths...>", "files, folders or globs")
  .option("--write", "change the files")
  .option("--only <kinds>", `make only these repairs: ${FIX_KINDS.join(", ")}`, listOf(oneOf(FIX_KINDS)))
  .option("--archive-now", "use an archive copy for a link that is broken, but not yet known to be dead");
addConnectionOptions(addSharedOptions(fixCommand)).action(async (paths: string[], options: FixOptions) => {
  const { fix } = await import("./fix/fix.ts");
  process.exitCode = await fix(paths, options);
});
