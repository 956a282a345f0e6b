import { Hono } from "hono";
import type { JSX } from "hono/jsx/jsx-runtime";
import type { ApiEnv } from "../../api/router.ts";
import { userAgent } from "../../probe/request.ts";
import { Article } from "../article.tsx";
import { MailLink } from "../outside-link.tsx";
import { Blocking, Restructuring, Stopping } from "./choices.tsx";
import { Politeness, Retests, Robots } from "./conduct.tsx";
import { Requests } from "./requests.tsx";

/** Where the user agent points. Each figure on it is the constant that the code enforces. */
export const bot = new Hono<ApiEnv>().get("/bot", (c) => {
  const { PUBLIC_URL: publicUrl, OPERATOR_EMAIL: operator, WORKER_ZONE: zone } = c.env;
  const chapters = [
    {
      id: "recognise",
      title: "How to recognise it",
      body: <Recognition publicUrl={publicUrl} operator={operator} zone={zone} />,
    },
    { id: "requests", title: "What it requests, and why", body: <Requests /> },
    { id: "politeness", title: "How politely", body: <Politeness /> },
    { id: "robots", title: "robots.txt", body: <Robots /> },
    { id: "retests", title: "When it comes back", body: <Retests /> },
    { id: "blocking", title: "Blocking it, or letting it in", body: <Blocking /> },
    { id: "moving", title: "If your pages have moved", body: <Restructuring operator={operator} /> },
    { id: "stop", title: "How to make it stop", body: <Stopping operator={operator} /> },
  ];
  return c.html(
    <Article
      title="Found Doorknock in your logs?"
      eyebrow="For site owners"
      description="What the Doorknock link checker requests from your site, how politely, and how to make it stop."
      section="/bot"
      chapters={chapters}
    >
      <p class="lead">
        Doorknock is a link checker. Somebody links to your site, and wants to know that the link still works. We build
        no index, train no model and keep no copy of your pages.
      </p>
      <a class="button" href="/abuse">
        Stop requests to your site
      </a>
    </Article>,
  );
});

/** A Worker's zone need not be the domain of its address, so only the operator can name it. */
function Recognition({
  publicUrl,
  operator,
  zone,
}: {
  publicUrl: string;
  operator: string;
  zone?: string;
}): JSX.Element {
  return (
    <>
      <p>Every request carries this name. It never poses as a browser.</p>
      <pre>{`User-Agent: ${userAgent(publicUrl)}${zone ? `\nCF-Worker: ${zone}` : ""}`}</pre>
      <p>
        Doorknock runs on Cloudflare Workers, so its requests come from Cloudflare’s network, which adds a{" "}
        <code>CF-Worker</code> header.{!zone && " Ask us for its value."} A request that has our name but comes from
        elsewhere, has another <code>CF-Worker</code> or breaks the promises below is probably an impostor’s. Please
        send a few log lines to <MailLink address={operator} />.
      </p>
      <p>A name with another address in it belongs to somebody else’s copy of Doorknock, which we do not control.</p>
    </>
  );
}
