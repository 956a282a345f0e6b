import { createRouter } from "./router.ts";

export const exportRoutes = createRouter();
