/** What holds for every route, in its handling and in its description alike. */

import type { RouteConfig } from "@hono/zod-openapi";
import type { MiddlewareHandler } from "hono";
import { z } from "zod";
import { PROBLEMS, type ProblemCode, problemType } from "../contract/problem.ts";
import { IdempotencyHeader, replayRepeats } from "./idempotency.ts";
import { invalidFields, ProblemView } from "./problems.ts";
import { QUOTA_HEADERS, tellQuotas } from "./quota-headers.ts";

interface Route extends RouteConfig {
  /** Also its name in the client: `monitors.get` is `client.monitors.get()`. */
  operationId: string;
  /** Its refusals, beyond those that follow from its key, its path and its body. */
  problems?: ProblemCode[];
  /** For a POST that does no harm when it arrives twice, so that no reply needs keeping for an Idempotency-Key. */
  isRepeatable?: true;
}

const QUOTA_HEADER_REFERENCES = Object.fromEntries(
  Object.keys(QUOTA_HEADERS).map((name) => [name, { $ref: `#/components/headers/${name}` }]),
);

export function defineRoute<Path extends string, Config extends Route & { path: Path }>(config: Config): Config {
  const { problems: _, isRepeatable, ...route } = config;
  const { method, request, middleware = [], security = [] } = route;
  const isReplayed = method === "post" && !isRepeatable;
  const isForCustomers = security.some((way) => "apiKey" in way);
  const replies = Object.entries(route.responses).map(([status, reply]) => [
    status,
    isForCustomers ? { ...reply, headers: QUOTA_HEADER_REFERENCES } : reply,
  ]);
  const defined: RouteConfig = {
    ...route,
    middleware: [
      tellQuotas,
      ...[middleware].flat(),
      ...(takesAnyQuery(route) ? [] : [refuseUnknownParameters(request?.query)]),
      ...(isReplayed ? [replayRepeats] : []),
    ],
    request: { ...request, ...(isReplayed && { headers: IdempotencyHeader }) },
    responses: { ...Object.fromEntries(replies), ...describeProblems(problemsOf(config, isReplayed)) },
  };
  // Handlers are typed by what the route itself declares.
  return defined as Config;
}

/** Uptime monitors add a query of their own, to get past caches. */
function takesAnyQuery({ path }: RouteConfig): boolean {
  return path === "/health";
}

function refuseUnknownParameters(query: unknown): MiddlewareHandler {
  const known = query instanceof z.ZodObject ? Object.keys(query.shape) : [];
  const message = `There is no such parameter. This takes ${known.length > 0 ? known.join(", ") : "none"}.`;
  return (c, next) => {
    const unknown = Object.keys(c.req.queries()).filter((name) => !known.includes(name));
    if (unknown.length > 0) throw invalidFields(unknown.map((field) => ({ field, message })));
    return next();
  };
}

function problemsOf(route: Route, isReplayed: boolean): ProblemCode[] {
  const applies: Partial<Record<ProblemCode, unknown>> = {
    "invalid-request": !takesAnyQuery(route),
    unauthorized: route.security,
    forbidden: route.security,
    "not-found": route.path.includes("{") && route.method !== "put",
    "too-large": route.request?.body,
    "idempotency-pending": isReplayed,
    "idempotency-mismatch": isReplayed,
    "internal-error": true,
    unavailable: true,
  };
  return (Object.keys(PROBLEMS) as ProblemCode[]).filter((code) => applies[code] || route.problems?.includes(code));
}

function describeProblems(codes: ProblemCode[]): RouteConfig["responses"] {
  const byStatus = Map.groupBy(codes, (code) => PROBLEMS[code].status);
  return Object.fromEntries(
    [...byStatus].map(([status, own]) => [
      status,
      {
        description: own.map((code) => `\`${code}\`: ${PROBLEMS[code].title}.`).join(" "),
        content: { "application/problem+json": { schema: ProblemView } },
        "x-problem-types": own.map(problemType),
      },
    ]),
  );
}
