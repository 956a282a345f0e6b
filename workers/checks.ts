import type { AfterCheck } from "../src/checks/end.ts";
import { tellOfFinishedCheck } from "../src/checks/finished-notice.ts";
import { pagePlugin } from "../src/checks/owner/read-page.ts";
import type { PluginFactory } from "../src/checks/owner/run.ts";
import { crawlPlugin } from "../src/crawls/plugin.ts";
import { freeCheckPlugin } from "../src/free-checks/plugin.ts";
import { afterCheck } from "../src/monitors/after-check.ts";
import { monitorPlugin } from "../src/monitors/recall.ts";
import { repairPlugin } from "../src/repairs/plugin.ts";

/** The first that can read a check's target reads it. */
export const CHECK_PLUGINS: PluginFactory[] = [freeCheckPlugin, pagePlugin, crawlPlugin, monitorPlugin, repairPlugin];

export const AFTER_CHECK: Record<string, AfterCheck> = { monitors: afterCheck, notices: tellOfFinishedCheck };
