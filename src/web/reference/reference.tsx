import { Hono } from "hono";
import type { JSX } from "hono/jsx/jsx-runtime";
import { describeApi } from "../../api/api.ts";
import type { ApiEnv } from "../../api/router.ts";
import { PROBLEMS } from "../../contract/problem.ts";
import { REASONS, VERDICTS, type Verdict } from "../../rules/verdict/reasons.ts";
import { Article, type Chapter } from "../article.tsx";
import { Prose } from "../prose.tsx";
import { signupOf } from "../signup.ts";
import { Events } from "./events.tsx";
import { guideChapters } from "./guide.tsx";
import { type Operation, type Route, RouteEntry } from "./operation.tsx";
import { Terms } from "./parts.tsx";
import { type Schema, Shape } from "./shapes.tsx";

const VERDICT_MEANINGS: Record<Verdict, string> = {
  ok: "The link answers.",
  broken: "A reader would not get there.",
  blocked: "The site turns us away, and a reader probably gets in.",
  unknown: "There was no usable answer, also after a retry.",
  skipped: "The link was not requested.",
};

export const reference = new Hono<ApiEnv>().get("/docs", (c) => {
  const server = new URL(c.env.PUBLIC_URL).origin;
  const { paths = {}, webhooks, components } = describeApi(server);
  const routes = Object.entries(paths as Record<string, Record<string, Operation>>).flatMap(([path, operations]) =>
    Object.entries(operations).map(([method, operation]): Route => ({ ...operation, method, path })),
  );
  const isForOperator = ({ path }: Route): number => Number(path.startsWith("/admin/"));
  const customersFirst = routes.toSorted((one, other) => isForOperator(one) - isForOperator(other));
  const chapters: Chapter[] = [
    ...guideChapters(server),
    {
      id: "events",
      title: "Events and signatures",
      body: <Events webhooks={webhooks as Record<string, { post: Operation }>} />,
    },
    ...[...Map.groupBy(customersFirst, (route) => route.tags?.[0] ?? "Other")].map(([title, own]) => ({
      id: title.toLowerCase().replaceAll(" ", "-"),
      title,
      body: own.map((route) => <RouteEntry route={route} server={server} />),
    })),
    { id: "shapes", title: "Shapes", body: <Shapes schemas={components?.schemas as Record<string, Schema>} /> },
    { id: "reasons", title: "Verdicts and reasons", body: VERDICTS.map((verdict) => <Reasons verdict={verdict} />) },
    { id: "errors", title: "Errors", body: <Errors /> },
  ];
  return c.html(
    <Article
      title="API reference"
      eyebrow="For developers"
      description="Every route of Doorknock's JSON API, with its verdicts, reasons and errors."
      section="/docs"
      chapters={chapters}
    >
      <p class="lead">Start a check, wait for it, and read its results. Everything is JSON.</p>
      <pre>
        {[
          `AUTH="Authorization: Bearer $DOORKNOCK_KEY"`,
          `curl -H "$AUTH" "${server}/v1/checks?wait=30" --json '{"page": "example.org"}'`,
          `curl -H "$AUTH" "${server}/v1/checks/$ID/results?wait=30&verdict=broken"`,
        ].join("\n")}
      </pre>
      <p>
        <a href={signupOf(c.env).url}>{signupOf(c.env).label}</a> to get a key. This page is made from{" "}
        <a href="/openapi.json">the OpenAPI description</a>, which can generate a client for your language.
      </p>
    </Article>,
  );
});

function Shapes({ schemas }: { schemas: Record<string, Schema> }): JSX.Element {
  return (
    <>
      {Object.entries(schemas).map(([name, schema]) => (
        <details class="entry">
          <summary>
            <code>{name}</code>
          </summary>
          {/* A link to what is inside a closed `details` opens it. */}
          <div id={`shape-${name}`}>
            <Shape schema={schema} />
          </div>
        </details>
      ))}
    </>
  );
}

function Reasons({ verdict }: { verdict: Verdict }): JSX.Element {
  const reasons = Object.entries(REASONS).filter(([, reason]) => reason.verdict === verdict);
  return (
    <>
      <h3>
        <span class={`badge ${verdict}`}>{verdict}</span> {VERDICT_MEANINGS[verdict]}
      </h3>
      <table>
        <tbody>
          {reasons.map(([name, { message, advice }]) => (
            <tr id={`reason-${name}`}>
              <th scope="row">
                <code>{name}</code>
              </th>
              <td>
                {message} <span class="muted">{advice}</span>
              </td>
            </tr>
          ))}
        </tbody>
      </table>
    </>
  );
}

function Errors(): JSX.Element {
  return (
    <>
      <p>
        A refusal is an RFC 9457 <a href="#shape-Problem">problem</a>.{" "}
        <Prose text="Its `detail` names the cause, and its `type` is `urn:doorknock:problem:` with one of these codes." />
      </p>
      <Terms
        rows={Object.entries(PROBLEMS).map(([code, { status, title }]) => [
          code,
          <>
            <strong>{status}</strong> {title}.
          </>,
        ])}
      />
    </>
  );
}
