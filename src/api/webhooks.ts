import { createRouter } from "./router.ts";

export const webhooks = createRouter();
