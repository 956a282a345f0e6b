import type { Asset } from "../assets.ts";
import { REPORT_STYLES } from "../report/page.tsx";
import report from "./monitors.css";
import overview from "./overview.css";
import trend from "./trend.css";

export const MONITOR_STYLES: Asset = { path: "/assets/monitors.css", text: report + trend + overview };
/** A monitor's pages are laid out like a check's report. */
export const STYLES = [REPORT_STYLES, MONITOR_STYLES];
