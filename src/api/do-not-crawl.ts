import { createRouter } from "./router.ts";

export const doNotCrawl = createRouter();
