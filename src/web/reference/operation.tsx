import type { JSX } from "hono/jsx/jsx-runtime";
import { Prose } from "../prose.tsx";
import { Terms } from "./parts.tsx";
import { Fields, type Schema, Shape } from "./shapes.tsx";

type Content = Record<string, { schema?: Schema } | undefined>;

/** The part of an OpenAPI operation that the reference shows. */
export interface Operation {
  operationId: string;
  "x-takes-site-keys"?: boolean;
  summary?: string;
  description?: string;
  tags?: string[];
  security?: Record<string, unknown>[];
  parameters?: { name: string; in: string; required?: boolean; description?: string; schema: Schema }[];
  requestBody?: { content: Content };
  responses: Record<string, { description: string; content?: Content }>;
}

export interface Route extends Operation {
  method: string;
  path: string;
}

const METHOD_TONES: Record<string, string> = { get: "ok", patch: "blocked", put: "blocked", delete: "broken" };

const KEYS: Record<string, { name: string; variable: string }> = {
  apiKey: { name: "an API key", variable: "DOORKNOCK_KEY" },
  adminToken: { name: "the admin token", variable: "ADMIN_TOKEN" },
};

export function RouteEntry({ route, server }: { route: Route; server: string }): JSX.Element {
  const { method, path, summary, description, parameters = [], responses } = route;
  const { successes = [], refusals = [] } = Object.groupBy(Object.entries(responses), ([status]) =>
    Number(status) < 400 ? "successes" : "refusals",
  );
  const body = jsonOf(route.requestBody?.content);
  const fields = parameters
    .filter((parameter) => parameter.in !== "path")
    .map(({ name, in: place, required, description, schema }) => ({
      name,
      schema: { description, ...schema },
      note: `${required ? "required, " : ""}in the ${place}`,
    }));
  return (
    <details class="entry">
      <summary>
        <span class={`badge ${METHOD_TONES[method] ?? ""}`}>{method.toUpperCase()}</span> <code>{path}</code>{" "}
        <span class="muted">{summary}</span>
      </summary>
      <div id={`${method}${path.replaceAll(/[^\w]+/g, "-").replace(/-$/, "")}`}>
        <p>
          <Prose text={description} /> {describeKey(route)}
        </p>
        <pre>{curlFor(route, server)}</pre>
        <p>
          In <a href="#client">the client</a>: <code>{callFor(route)}</code>
        </p>
        {fields.length > 0 && <h3>Parameters</h3>}
        <Fields fields={fields} />
        {body && [<h3>Body</h3>, <Shape schema={body} isInput />]}
        <h3>Replies</h3>
        {successes.map(([status, reply]) => (
          <Reply status={status} {...reply} />
        ))}
        <h3>
          <a href="#errors">Errors</a>
        </h3>
        <Terms rows={refusals.map(([status, { description }]) => [status, description])} />
      </div>
    </details>
  );
}

function Reply({ status, description, content }: Operation["responses"][string] & { status: string }): JSX.Element {
  const schema = jsonOf(content);
  return (
    <>
      <p>
        <strong>{status}</strong> <Prose text={description} />
      </p>
      {schema && <Shape schema={schema} />}
    </>
  );
}

function jsonOf(content: Content | undefined): Schema | undefined {
  const schema = content?.["application/json"]?.schema;
  return schema && Object.keys(schema).length > 0 ? schema : undefined;
}

function keyOf({ security = [] }: Route): (typeof KEYS)[string] | undefined {
  return KEYS[Object.keys(security[0] ?? {})[0] ?? ""];
}

function describeKey(route: Route): string {
  const key = keyOf(route);
  if (!key) return "It takes no key.";
  const isOptional = route.security?.some((way) => Object.keys(way).length === 0);
  const limit = route["x-takes-site-keys"] === false ? " that is not limited to a site" : "";
  return `It takes ${key.name}${limit}${isOptional ? ", except for a free check" : ""}.`;
}

function callFor({ operationId, path, parameters = [], requestBody }: Route): string {
  const ids = [...path.matchAll(/\{(\w+)\}/g)].map(([, name]) => name);
  const hasParams = requestBody !== undefined || parameters.some((parameter) => parameter.in === "query");
  return `doorknock.${operationId}(${[...ids, ...(hasParams ? ["params"] : [])].join(", ")})`;
}

function curlFor(route: Route, server: string): string {
  const key = keyOf(route);
  const body = jsonOf(route.requestBody?.content);
  const method = route.method === "get" ? "" : `-X ${route.method.toUpperCase()} `;
  const path = route.path.replaceAll(/\{(\w+)\}/g, (_, name: string) => `$${name.toUpperCase()}`);
  const lines = [
    `curl ${method}"${server}${path}"`,
    key && `-H "Authorization: Bearer $${key.variable}"`,
    body && `--json '${JSON.stringify(exampleOf(body))}'`,
  ];
  return lines.filter(Boolean).join(" \\\n  ");
}

/** The schema's own example, or else the outline of what it requires. */
function exampleOf({ example, enum: choices, properties, required = [], type }: Schema): unknown {
  if (example !== undefined) return example;
  if (properties) return Object.fromEntries(required.map((name) => [name, exampleOf(properties[name] ?? {})]));
  return choices?.[0] ?? (type === "boolean" ? true : "…");
}
