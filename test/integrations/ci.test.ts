// The GitHub Action and the pre-commit hook. Needs actionlint, ShellCheck and pre-commit on the PATH.
import { spawnSync } from "node:child_process";
import { cpSync, existsSync, readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { dump, load } from "js-yaml";
import { afterAll, expect, test } from "vitest";
import { ROOT } from "../../src/cli/runtime/project.ts";
import { Folders } from "../cli/command.ts";
import { repositoryAt } from "../support/git.ts";

const folders = new Folders();
afterAll(() => folders.remove());

const ACTION = join(ROOT, "integrations/github-action");
const action: any = load(readFileSync(join(ACTION, "action.yml"), "utf8"));
const manual = readFileSync(join(ROOT, "docs/ci.md"), "utf8");
const [workflow = "", hookConfig = ""] = [...manual.matchAll(/```yaml\n(.*?)```/gs)].map(([, sample]) => sample);

test("actionlint passes the manual's workflow, and the Action's own steps", () => {
  // It reads no steps of an action, so they are also given to it as a job.
  const inputs = Object.fromEntries(Object.keys(action.inputs).map((name) => [name, { type: "string" }]));
  const job = {
    "runs-on": "ubuntu-latest",
    outputs: { code: action.outputs["exit-code"].value },
    steps: action.runs.steps,
  };
  const { cwd } = repositoryAt(
    folders.with({
      ".github/workflows/links.yml": workflow.replace(/uses: OWNER\/.*/, "uses: ./action"),
      ".github/workflows/steps.yml": dump({ on: { workflow_call: { inputs } }, jobs: { job } }),
    }),
  );
  cpSync(ACTION, join(cwd, "action"), { recursive: true });
  expect(spawnSync("actionlint", { cwd, encoding: "utf8" })).toMatchObject({ status: 0, stdout: "" });
  expect(spawnSync("shellcheck", [join(ACTION, "check.sh")], { encoding: "utf8" })).toMatchObject({ status: 0 });
});

/** Runs the Action's step as the runner does. */
function runStep(cwd: string, args: string, since = "") {
  const temp = folders.with();
  const [output, summary] = [join(temp, "output"), join(temp, "summary")];
  const env = {
    PATH: process.env.PATH,
    GITHUB_ACTIONS: "true",
    GITHUB_ACTION_PATH: ACTION,
    GITHUB_OUTPUT: output,
    GITHUB_STEP_SUMMARY: summary,
    GITHUB_WORKSPACE: cwd,
    DOORKNOCK_STATE: join(temp, "state"),
    INPUT_ARGS: `--offline ${args}`,
    INPUT_SINCE: since,
  };
  const { run } = action.runs.steps.find(({ id }) => id === "check");
  const { status, stdout, stderr } = spawnSync("bash", ["-e", "-o", "pipefail", "-c", run], {
    cwd,
    env,
    encoding: "utf8",
  });
  expect(readFileSync(output, "utf8")).toBe(`exit-code=${status}\n`);
  return { status, stderr, marks: stdout.match(/(?<=^::error )file=.*?,line=\d+/gm) ?? [] };
}

test("the Action fetches what a shallow checkout lacks, and marks what the change broke", () => {
  const origin = repositoryAt(folders.with());
  origin.commit({ "a.md": "[old](gone.md)\n[b](b.md#b)", "b.md": "# B" });
  origin.git("switch", "--create", "topic");
  origin.commit({ "b.md": "# Renamed" });
  const cwd = folders.with();
  origin.git("clone", "--depth=1", `file://${origin.cwd}`, cwd);
  expect(runStep(cwd, ".", "origin/main")).toMatchObject({ status: 1, marks: ["file=a.md,line=2"] });
  expect(runStep(cwd, ".", "0".repeat(40)).marks).toHaveLength(2);
  expect(runStep(cwd, ".", "HEAD^")).toMatchObject({ status: 2, stderr: expect.stringContaining("fetch-depth") });
});

test("its arguments take quotes and lines, and run nothing", () => {
  const cwd = folders.with({ "my docs/a.md": "[x](x.md)" });
  expect(runStep(cwd, `"my docs"\n--exclude 'x\\.md$' --exclude '$(touch made)'`).status).toBe(0);
  expect(existsSync(join(cwd, "made"))).toBe(false);
  expect(runStep(cwd, "'my docs").status).toBe(2);
});

test("pre-commit stops a commit that breaks a link in another file", () => {
  // A repository of the hook with this build in it, which spares the test an install.
  const hooks = repositoryAt(folders.with());
  for (const name of [".pre-commit-hooks.yaml", "package.json", "scripts/from-clone.mjs"]) {
    cpSync(join(ROOT, name), join(hooks.cwd, name));
  }
  symlinkSync(join(ROOT, "dist"), join(hooks.cwd, "dist"));
  hooks.commit();
  const config = hookConfig
    .replace(/repo: .*/, `repo: ${hooks.cwd}`)
    .replace(/rev: .*/, `rev: ${hooks.git("rev-parse", "HEAD")}`);
  const { cwd, git, write, commit } = repositoryAt(folders.with());
  commit({
    ".pre-commit-config.yaml": config,
    "a.md": "![map](map.png) https://a.test/",
    "map.png": "",
    "b.md": "[old](gone.md)",
  });
  const env = { ...process.env, PRE_COMMIT_HOME: folders.with() };
  const runHook = (...args: string[]) => spawnSync("pre-commit", ["run", ...args], { cwd, env, encoding: "utf8" });

  write({ "a.md": "# A\n\n![map](map.png) https://a.test/" });
  git("add", "--all");
  expect(runHook()).toMatchObject({ status: 0, stdout: expect.stringContaining("Passed") });
  expect(runHook("--all-files")).toMatchObject({ status: 1, stdout: expect.stringContaining("b.md:1") });
  commit();
  git("rm", "map.png");
  expect(runHook()).toMatchObject({ status: 1, stdout: expect.stringContaining("a.md:3") });
});
