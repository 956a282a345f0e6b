import { createRouter } from "./router.ts";

export const shares = createRouter();
