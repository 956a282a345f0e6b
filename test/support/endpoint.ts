import { Webhook } from "standardwebhooks";
import type { Client } from "./client.ts";
import { file, type Route, status, type Visit, type Web } from "./web.ts";

export const answerChallenge = ({ url }: Visit) =>
  file("text/plain", new URL(url).searchParams.get("doorknock_challenge") ?? "");

/** A customer's webhook, on a simulated site of its own. */
export async function addWebhook(web: Web, customer: Client, onPost: Route = status(204), events?: string[]) {
  const site = web.site({ "*": (visit) => (visit.method === "POST" ? onPost : answerChallenge(visit)) });
  const { id, secret } = await customer.must("POST", "/v1/webhooks", { url: site.url("/hook"), events });
  const posts = () => site.visits().filter((visit) => visit.method === "POST");
  return {
    id,
    site,
    posts,
    /** What a receiver gets from the library, which throws at a wrong signature or a stale timestamp. */
    verified: () => posts().map(({ body, headers }): any => new Webhook(secret).verify(body, headers as any)),
    read: () => customer.must("GET", `/v1/webhooks/${id}`),
    deliveries: async (): Promise<any[]> => (await customer.must("GET", `/v1/webhooks/${id}/deliveries`)).items,
  };
}
