import { createRouter } from "./router.ts";

export const sites = createRouter();
