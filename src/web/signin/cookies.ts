import { DAY_MS, HOUR_MS } from "../../rules/limits.ts";
import { Cookie } from "../cookies.ts";

/** As long as browsers allow. The session itself ends sooner when it is not used. */
export const SESSION_COOKIE = new Cookie("session", 400 * DAY_MS);
/** The address whose code this browser is waiting for. */
export const SIGN_IN_COOKIE = new Cookie("signin", HOUR_MS);
