import type { JSX } from "hono/jsx/jsx-runtime";
import { Prose } from "../prose.tsx";
import type { Operation } from "./operation.tsx";
import { Paragraph, Terms } from "./parts.tsx";
import { typeOf } from "./shapes.tsx";

/** `webhooks` is that part of the API's description, by the type of event. */
export function Events({ webhooks }: { webhooks: Record<string, { post: Operation }> }): JSX.Element {
  return (
    <>
      <Paragraph text="A webhook hears of all your monitors and checks. Its address first gets a GET with `?doorknock_challenge=<token>`, and must answer with the token alone. After that, each event is a signed POST." />
      <pre class="typescript">{`import { createServer } from "node:http";
import { text } from "node:stream/consumers";
import { verifyWebhook, webhookChallenge } from "doorknock";

createServer(async (request, response) => {
  if (request.method === "GET") {
    return response.setHeader("content-type", "text/plain").end(webhookChallenge(request.url) ?? "");
  }
  try {
    const event = verifyWebhook(await text(request), request.headers, webhook.secret);
    if (event.type === "link.broken") console.log(event.data.monitor.name, event.data.links);
    response.writeHead(204).end();
  } catch {
    response.writeHead(400).end();
  }
}).listen(8080);

// The secret is shown only this once. With no \`events\`, the webhook gets all.
const webhook = await doorknock.webhooks.create({ url: "https://example.org/hooks/doorknock" });
await doorknock.webhooks.test(webhook.id);`}</pre>
      <h3>Events</h3>
      <Terms
        rows={Object.entries(webhooks).map(([type, { post }]) => [
          type,
          <>
            <Prose text={post.summary} /> {typeOf(post.requestBody?.content["application/json"]?.schema ?? {})}
          </>,
        ])}
      />
      <Paragraph text="`link.recovered` can follow any of `link.broken`, `link.dead` and `link.unreachable`, so take all four together. An outside link that breaks makes no event until three tests have confirmed it, though its document shows the problem at once." />
      <h3>Signatures</h3>
      <Paragraph text="Requests are signed as Standard Webhooks specifies, so any of its libraries verifies them. To do it by hand, join the headers `webhook-id` and `webhook-timestamp` and the raw body with dots. Take the HMAC-SHA256 of that, keyed with the base64-decoded part of the secret after `whsec_`. `webhook-signature` holds `v1,` and that hash in base64. Compare in constant time, and refuse a timestamp that is more than five minutes off." />
      <h3>Delivery</h3>
      <Paragraph text="Answer with any 2xx within 10 seconds. Anything else is tried again, for three days, and then the webhook is disabled. A message can arrive twice, with the same `webhook-id`, or after a later one, so go by `changedAt`." />
    </>
  );
}
