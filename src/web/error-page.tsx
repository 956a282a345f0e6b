import type { Context } from "hono";
import { toProblem } from "../api/problems.ts";
import { PROBLEMS } from "../contract/problem.ts";
import { Layout } from "./layout.tsx";

/** What `answerWithProblem` is to the API. */
export function answerWithErrorPage(error: unknown, c: Context): Response | Promise<Response> {
  const { code, message } = toProblem(error);
  const { status, title } = PROBLEMS[code];
  const heading = code === "not-found" ? "Nobody is home at this address" : title;
  return c.html(
    <Layout title={heading}>
      <div class="narrow">
        <p class="eyebrow">Error {status}</p>
        <h1>{heading}</h1>
        <p class="lead">{message}</p>
        <a class="button" href="/">
          Go to the home page
        </a>
      </div>
    </Layout>,
    status,
  );
}
