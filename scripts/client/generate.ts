// Generates the client's types and methods from the API's description, which comes from the schemas that check requests.

import { join } from "node:path";
import { build } from "esbuild";
import writeFileAtomic from "write-file-atomic";
import { PROBLEMS } from "../../src/contract/problem.ts";
import { comment, type Schema, toType } from "./types.ts";

const ROOT = join(import.meta.dirname, "../..");

type Content = Record<string, { schema: Schema } | undefined>;

interface Operation {
  operationId: string;
  summary: string;
  description?: string;
  parameters?: { name: string; in: string; required?: boolean; description?: string; schema: Schema }[];
  requestBody?: { content: Content };
  responses: Record<string, { content?: Content }>;
}

interface Description {
  paths: Record<string, Record<string, Operation>>;
  components: { schemas: Record<string, Schema> };
}

interface Method {
  /** The steps of its operation's id. */
  names: string[];
  types: string;
  source(name: string): string;
}

/** Describing the API runs none of the Worker's own modules, so they are left empty. */
async function describeApi(): Promise<Description> {
  const { outputFiles } = await build({
    absWorkingDir: ROOT,
    stdin: { contents: 'export { describeApi } from "./src/api/api.ts";', resolveDir: ROOT },
    bundle: true,
    format: "esm",
    external: ["node:*"],
    write: false,
    plugins: [
      {
        name: "no-workerd",
        setup({ onResolve, onLoad }) {
          onResolve({ filter: /^cloudflare:/ }, ({ path }) => ({ path, namespace: "empty" }));
          onLoad({ filter: /./, namespace: "empty" }, () => ({ contents: "module.exports = {};" }));
        },
      },
    ],
  });
  const api = await import(`data:text/javascript;base64,${outputFiles[0]?.contents.toBase64()}`);
  return api.describeApi("https://links.example.org");
}

/** The query and the body are one object to the caller. */
function paramsOf({ parameters = [], requestBody }: Operation): Schema {
  const query = parameters.filter((parameter) => parameter.in === "query");
  const body = requestBody?.content["application/json"]?.schema;
  const fields = query.map(({ name, description, schema }) => [name, { description, ...schema }]);
  return {
    type: "object",
    properties: { ...body?.properties, ...Object.fromEntries(fields) },
    required: [...(body?.required ?? []), ...query.filter(({ required }) => required).map(({ name }) => name)],
  };
}

function replyOf({ responses }: Operation): { reply: string; type: string; isList: boolean } {
  const { content } = Object.entries(responses).find(([status]) => status.startsWith("2"))?.[1] ?? {};
  if (!content) return { reply: "nothing", type: "void", isList: false };
  const schema = Object.keys(content).length === 1 ? content["application/json"]?.schema : undefined;
  if (!schema) return { reply: "file", type: "Response", isList: false };
  return { reply: "json", type: toType(schema), isList: schema.properties?.items !== undefined };
}

function toMethod(path: string, verb: string, operation: Operation): Method {
  const { operationId, summary, description, parameters = [], requestBody } = operation;
  const names = operationId.split(".");
  const paramsType = `${names.map((name) => name.charAt(0).toUpperCase() + name.slice(1)).join("")}Params`;
  const params = paramsOf(operation);
  const hasParams = Object.keys(params.properties ?? {}).length > 0;
  const { reply, type, isList } = replyOf(operation);
  const isListing = isList && verb === "get";
  const ids = [...path.matchAll(/\{(\w+)\}/g)].map(([, id]) => id);
  const query = parameters.filter((parameter) => parameter.in === "query").map(({ name }) => name);

  const signature = [
    ...ids.map((id) => `${id}: ${id === "documentId" ? "string | number" : "string"}`),
    ...(hasParams ? [`params${requestBody || params.required?.length ? "" : "?"}: ${paramsType}`] : []),
    "options?: RequestOptions",
  ];
  const call = [
    `method: "${verb.toUpperCase()}", path: "${path}", ids: [${ids.join(", ")}], reply: "${reply}"`,
    ...(requestBody ? [`query: ${JSON.stringify(query)}`] : []),
    ...(isListing && query.includes("wait") ? ["isFollowed: true"] : []),
  ];
  const [result, send] = isListing ? ["Listing", "list"] : ["Promise", "call"];
  return {
    names,
    types: hasParams ? `export interface ${paramsType} ${toType(params, true)}\n` : "",
    source: (name) =>
      `${comment(`${summary}.`, description)}${name} (${signature.join(", ")}): ${result}<${type}> =>
        this.${send}({ ${call.join(", ")} }, ${hasParams ? "params" : "{}"}, options)`,
  };
}

/** The methods whose ids begin alike become one object. */
function toMembers(methods: Method[], depth = 0): string {
  const groups = Map.groupBy(methods, ({ names }) => names[depth]);
  const members = [...groups].map(([name, group]) => {
    const start = depth === 0 ? `readonly ${name} =` : `${name}:`;
    const method = group.find(({ names }) => names.length === depth + 1);
    return method ? method.source(start) : `${start} {\n${toMembers(group, depth + 1)}\n}`;
  });
  return members.join(depth === 0 ? ";\n" : ",\n");
}

export async function generateClient(): Promise<void> {
  const { paths, components } = await describeApi();
  const methods = Object.entries(paths).flatMap(([path, operations]) =>
    Object.entries(operations).map(([verb, operation]) => toMethod(path, verb, operation)),
  );
  const shapes = Object.entries(components.schemas).map(([name, schema]) => {
    const type = toType(schema);
    return schema.type === "object" ? `export interface ${name} ${type}\n` : `export type ${name} = ${type};\n`;
  });
  const source = [
    "// Generated by scripts/client/generate.ts. Change the routes in src/api, not this file.\n",
    'import { type Listing, type RequestOptions, Transport } from "./transport.ts";\n',
    `export type ProblemCode = ${toType({ enum: Object.keys(PROBLEMS) })};\n`,
    ...shapes,
    ...methods.map(({ types }) => types),
    `export class Operations extends Transport {\n${toMembers(methods)}\n}\n`,
  ];
  await writeFileAtomic(join(ROOT, "src/client/operations.ts"), source.join(""), { fsync: false });
}

if (import.meta.main) await generateClient();
