import { createRouter } from "./router.ts";

export const rewrites = createRouter();
