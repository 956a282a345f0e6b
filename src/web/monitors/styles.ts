import type { Asset } from "../assets.ts";
import { REPORT_STYLES } from "../report/page.tsx";
import text from "./monitors.css";

export const MONITOR_STYLES: Asset = { path: "/assets/monitors.css", text };
/** A monitor's pages are laid out like a check's report. */
export const STYLES = [REPORT_STYLES, MONITOR_STYLES];
