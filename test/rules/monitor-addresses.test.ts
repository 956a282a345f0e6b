import { expect, test } from "vitest";
import { badgeUrl, monitorReportUrl } from "../../src/contract/monitor-addresses.ts";

test.each(["https://doorknock.test", "https://doorknock.test/"])("a monitor's addresses under %s", (publicUrl) => {
  expect(monitorReportUrl(publicUrl, "rep_1")).toBe("https://doorknock.test/m/rep_1");
  expect(badgeUrl(publicUrl, "bdg_1")).toBe("https://doorknock.test/badge/bdg_1.svg");
});
