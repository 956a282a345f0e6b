import { adminAccounts } from "./admin-accounts.ts";
import { adminEntries } from "./admin-entries.ts";
import { adminProtectedHosts } from "./admin-protected-hosts.ts";
import { adminReports } from "./admin-reports.ts";
import { adminStop } from "./admin-stop.ts";
import { createRouter } from "./router.ts";

export const admin = createRouter();

for (const resource of [adminAccounts, adminReports, adminEntries, adminProtectedHosts, adminStop]) {
  admin.route("/", resource);
}
