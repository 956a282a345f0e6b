import { version } from "../../package.json";
import { account } from "./account.ts";
import { admin } from "./admin.ts";
import { backlog } from "./backlog.ts";
import { checks } from "./checks.ts";
import { doNotCrawl } from "./do-not-crawl.ts";
import { exportRoutes } from "./exports.ts";
import { freeChecks } from "./free-checks.ts";
import { health } from "./health.ts";
import { jsonBodies } from "./json-bodies.ts";
import { monitors } from "./monitors.ts";
import { rewrites } from "./rewrites.ts";
import { createRouter } from "./router.ts";
import { shares } from "./shares.ts";
import { sites } from "./sites.ts";
import { webhooks } from "./webhooks.ts";

export const api = createRouter();

const RESOURCES = [
  checks,
  exportRoutes,
  shares,
  freeChecks,
  sites,
  monitors,
  webhooks,
  rewrites,
  account,
  doNotCrawl,
  health,
  admin,
  backlog,
];

api.use("/v1/*", jsonBodies);
api.use("/admin/*", jsonBodies);
for (const resource of RESOURCES) api.route("/", resource);

api.openAPIRegistry.registerComponent("securitySchemes", "apiKey", { type: "http", scheme: "bearer" });
api.openAPIRegistry.registerComponent("securitySchemes", "adminToken", { type: "http", scheme: "bearer" });

export function describeApi(publicUrl: string): ReturnType<typeof api.getOpenAPI31Document> {
  return api.getOpenAPI31Document({
    openapi: "3.1.0",
    info: { title: "Doorknock", version },
    servers: [{ url: publicUrl }],
  });
}

api.get("/openapi.json", (c) => c.json(describeApi(c.env.PUBLIC_URL)));
