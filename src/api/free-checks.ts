import { createRouter } from "./router.ts";

export const freeChecks = createRouter();
