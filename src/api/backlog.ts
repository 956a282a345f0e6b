import { createRouter } from "./router.ts";

export const backlog = createRouter();
