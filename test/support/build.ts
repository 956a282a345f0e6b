import { buildAll, buildInstrumentedWorker } from "../../scripts/build.mjs";

export async function setup() {
  await Promise.all([buildAll(), buildInstrumentedWorker()]);
}
