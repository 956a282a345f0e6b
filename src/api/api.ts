import { methodNotAllowed } from "hono/method-not-allowed";
import { version } from "../../package.json";
import { account } from "./account.ts";
import { adminAccounts } from "./admin/accounts.ts";
import { backlog } from "./admin/backlog.ts";
import { adminEntries } from "./admin/entries.ts";
import { adminPlans } from "./admin/plans.ts";
import { adminProtectedHosts } from "./admin/protected-hosts.ts";
import { adminReports } from "./admin/reports.ts";
import { adminStop } from "./admin/stop.ts";
import { checkPlaces } from "./check-places.ts";
import { checks } from "./checks.ts";
import { doNotCrawl } from "./do-not-crawl.ts";
import { exportRoutes } from "./exports.ts";
import { freeChecks } from "./free-checks.ts";
import { health } from "./health.ts";
import { jsonBodies } from "./json-bodies.ts";
import { monitorDocuments } from "./monitor-documents.ts";
import { monitorLinks } from "./monitor-links.ts";
import { monitorPlaces } from "./monitor-places.ts";
import { monitors } from "./monitors.ts";
import { newCheck } from "./new-check.ts";
import { overview } from "./overview.ts";
import { wrongMethod } from "./problems.ts";
import { QUOTA_HEADERS } from "./quota-headers.ts";
import { recipients } from "./recipients.ts";
import { rewrites } from "./rewrites.ts";
import { createRouter } from "./router.ts";
import { shares } from "./shares.ts";
import { sites } from "./sites.ts";
import { WEBHOOK_OPERATIONS } from "./webhook-events.ts";
import { webhooks } from "./webhooks.ts";

export const api = createRouter();

/** In the order of the reference. */
const RESOURCES = [
  newCheck,
  checks,
  checkPlaces,
  exportRoutes,
  shares,
  freeChecks,
  sites,
  monitors,
  monitorLinks,
  monitorPlaces,
  recipients,
  overview,
  monitorDocuments,
  webhooks,
  rewrites,
  account,
  doNotCrawl,
  health,
  adminAccounts,
  adminPlans,
  adminReports,
  adminEntries,
  adminProtectedHosts,
  adminStop,
  backlog,
];

api.use(methodNotAllowed({ app: api, onMethodNotAllowed: wrongMethod }));
api.use("/v1/*", jsonBodies);
api.use("/admin/*", jsonBodies);
for (const resource of RESOURCES) api.route("/", resource);

api.openAPIRegistry.registerComponent("securitySchemes", "apiKey", { type: "http", scheme: "bearer" });
api.openAPIRegistry.registerComponent("securitySchemes", "adminToken", { type: "http", scheme: "bearer" });
for (const [name, { description }] of Object.entries(QUOTA_HEADERS)) {
  api.openAPIRegistry.registerComponent("headers", name, { description, schema: { type: "integer" } });
}
for (const operation of WEBHOOK_OPERATIONS) api.openAPIRegistry.registerWebhook(operation);

export function describeApi(publicUrl: string): ReturnType<typeof api.getOpenAPI31Document> {
  return api.getOpenAPI31Document({
    openapi: "3.1.0",
    info: {
      title: "Doorknock",
      version,
      description: `A link checker. The guide is at ${new URL("/docs", publicUrl)}.`,
    },
    servers: [{ url: publicUrl }],
  });
}

api.get("/openapi.json", (c) => c.json(describeApi(c.env.PUBLIC_URL)));
