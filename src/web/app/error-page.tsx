import { toProblem } from "../../api/problems.ts";
import { PROBLEMS } from "../../contract/problem.ts";
import { answerWithErrorPage } from "../error-page.tsx";
import { AppPage } from "./page.tsx";
import { Empty } from "./parts.tsx";
import type { AppContext } from "./viewer.ts";

export function showProblem(error: unknown, c: AppContext): Response | Promise<Response> {
  if (!c.var.viewer) return answerWithErrorPage(error, c);
  const { code, message } = toProblem(error);
  const { status, title } = PROBLEMS[code];
  c.set("refusal", undefined);
  c.status(status);
  return c.render(
    <AppPage title={title}>
      <Empty title={title} isPage>
        <p>{message}</p>
        <a class="button" href="/app">
          Go to your sites
        </a>
      </Empty>
    </AppPage>,
  );
}
