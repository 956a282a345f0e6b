import { viewCheck } from "../../../checks/check.ts";
import { findShare, reportUrl } from "../../../checks/shares.ts";
import { isStopped } from "../../../probe/stop.ts";
import { parseForm } from "../../forms.ts";
import { Action } from "../../posts/form.tsx";
import { loadByPage } from "../../report/by-page.tsx";
import { loadSections } from "../../report/groups.ts";
import { Findings } from "../../report/page.tsx";
import { FilterQuery } from "../../report/routes.tsx";
import { headlineOf } from "../../report/summary.tsx";
import { AppPage } from "../page.tsx";
import { Copyable, Destroy, Heading, Panel, When, withQuery } from "../parts.tsx";
import type { AppContext } from "../viewer.ts";
import { nameOf } from "./list-page.tsx";

export async function showCheck(c: AppContext): Promise<Response> {
  const { DB: db, PUBLIC_URL } = c.env;
  const filter = parseForm(FilterQuery, c.req.query());
  const check = viewCheck(c.var.check, Date.now());
  const path = `/app/checks/${check.id}`;
  const [{ sections, counts }, isPaused, token] = await Promise.all([
    loadSections(c.env, c.var.check, filter),
    check.state === "running" && isStopped(db),
    findShare(db, check.id),
  ]);
  return c.render(
    <AppPage title={`${headlineOf(check)} · ${nameOf(check)}`} section="/app/checks">
      <div class="one-check">
        <Heading
          title={nameOf(check)}
          lead={
            <>
              Started <When at={check.createdAt} />
            </>
          }
          back={{ path: "/app/checks", name: "Checks" }}
        >
          {check.state === "running" && (
            <Action to={`${path}/cancel`} look="quiet while-running">
              Stop
            </Action>
          )}
          {check.kind === "page" && (
            <a class="button quiet" href={withQuery("/app/sites/new", { page: check.target ?? "" })}>
              Keep watching
            </a>
          )}
          {check.kind === "site" && (
            <a class="button quiet" href={`${path}/pages`}>
              View by page
            </a>
          )}
          <a class="button quiet" href={`${path}/links.csv`}>
            Download CSV
          </a>
          {!token && <Action to={`${path}/share`}>Share</Action>}
        </Heading>
        {token && (
          <div class="notice shared">
            <Copyable label="Shared at" text={reportUrl(PUBLIC_URL, token)} />
            <Action to={`${path}/unshare`}>Stop sharing</Action>
          </div>
        )}
        {check.state === "running" && (
          <p class="notice unscripted">
            This check is running. <a href={withQuery(path, c.req.query())}>Reload to see the latest</a>.
          </p>
        )}
        <Findings {...{ check, sections, counts, filter, isPaused }} url={new URL(path, PUBLIC_URL)} signup={null} />
      </div>
      <Panel
        title="Delete it"
        about={
          <>
            It deletes itself <When at={check.expiresAt} />.
          </>
        }
      >
        <Destroy label="Delete the check" to={`${path}/delete`}>
          <p>Its results go, and so does any shared address.</p>
        </Destroy>
      </Panel>
    </AppPage>,
  );
}

export async function showCheckByPage(c: AppContext): Promise<Response> {
  const { check } = c.var;
  const { title, body } = await loadByPage(c.env, check, `/app/checks/${check.id}`, c.req.query());
  return c.render(
    <AppPage title={title} section="/app/checks">
      {body}
    </AppPage>,
  );
}
