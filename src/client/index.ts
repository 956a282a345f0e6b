// What the package exports. `operations.ts` is generated from the API's description, by scripts/client/generate.ts.

export { Doorknock, type FinishedCheck, type WaitOptions } from "./client.ts";
export { DoorknockError } from "./error.ts";
export type * from "./operations.ts";
export type { ClientOptions, Listing, Quota, RequestOptions } from "./transport.ts";
export { verifyWebhook, webhookChallenge } from "./webhooks.ts";
