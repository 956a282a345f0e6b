import { createRouter } from "./router.ts";

export const monitors = createRouter();
