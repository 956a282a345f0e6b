import { buildAll, buildInstrumentedWorker } from "../../scripts/build.ts";

export async function setup() {
  await Promise.all([buildAll(), buildInstrumentedWorker()]);
}
