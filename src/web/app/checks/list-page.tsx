import type { JSX } from "hono/jsx/jsx-runtime";
import { z } from "zod";
import { readPage, TimeCursor } from "../../../api/paging.ts";
import { viewCheck } from "../../../checks/check.ts";
import { listChecks } from "../../../checks/summaries.ts";
import type { CheckView } from "../../../contract/checks.ts";
import { LIMITS } from "../../../rules/limits.ts";
import { figure, plural } from "../../../rules/wording.ts";
import { ADDRESS_INPUT } from "../../field.tsx";
import { parseForm } from "../../forms.ts";
import { Field, Form, Submit, useRefusalOf } from "../../posts/form.tsx";
import { headlineOf } from "../../report/summary.tsx";
import { AppPage } from "../page.tsx";
import { Badge, Empty, Heading, Item, Live, Pager, When } from "../parts.tsx";
import { shortAddress } from "../sites/site.ts";
import type { AppContext } from "../viewer.ts";

const CHECKS_A_PAGE = 25;
const ChecksQuery = z.object({ cursor: TimeCursor });

export async function showChecks(c: AppContext): Promise<Response> {
  const { items, next } = await readPage(
    { ...parseForm(ChecksQuery, c.req.query()), limit: CHECKS_A_PAGE },
    (range) => listChecks(c.env.DB, c.var.team.id, range),
    (check) => [check.createdAt, check.id],
  );
  const checks = items.map((check) => viewCheck(check, Date.now()));
  return c.render(
    <AppPage title="Checks" section="/app/checks">
      <Heading title="Checks" lead="Check any page or list of links once, without watching it." />
      <NewCheck />
      <Live seconds={checks.some(({ state }) => state === "running") && 3}>
        {checks.length === 0 ? (
          <Empty title="No checks yet">
            <p>Give a page above. Its report is kept here for 30 days.</p>
          </Empty>
        ) : (
          <>
            <h2>Past checks</h2>
            <ul class="card items">
              {checks.map((check) => (
                <Item
                  id={check.id}
                  name={<a href={`/app/checks/${check.id}`}>{nameOf(check)}</a>}
                  detail={
                    <>
                      <When at={check.createdAt} /> · {plural(check.counts.total, "link")}
                    </>
                  }
                >
                  <Badge tone={toneOf(check)}>{headlineOf(check)}</Badge>
                </Item>
              ))}
            </ul>
          </>
        )}
        <Pager next={next} />
      </Live>
    </AppPage>,
  );
}

export function nameOf({ target, counts }: CheckView): string {
  return target === null ? `A list of ${plural(counts.total, "link")}` : shortAddress(target);
}

function toneOf({ state, counts }: CheckView): string {
  if (state === "failed" || counts.broken > 0) return "broken";
  return { running: "", cancelled: "skipped", done: counts.ok > 0 ? "ok" : "skipped" }[state];
}

function NewCheck(): JSX.Element {
  const refusal = useRefusalOf("/app/checks");
  return (
    <div class="card new-check">
      <Form action="/app/checks">
        <Field
          name="page"
          label="Address of a page"
          {...ADDRESS_INPUT}
          placeholder="example.org/article"
          button="Check its links"
        />
      </Form>
      <details open={refusal && !("page" in refusal.typed)}>
        <summary>Or check a list of links</summary>
        <Form action="/app/checks" enctype="multipart/form-data">
          <Field
            name="list"
            label="Paste addresses"
            hint={`One a line, up to ${figure(LIMITS.links)}.`}
            rows={6}
            spellcheck={false}
          />
          <Field
            name="file"
            label="Or upload a file"
            hint="Plain text, or CSV from a spreadsheet."
            type="file"
            accept=".txt,.csv,.tsv,text/*"
          />
          <Submit>Check the list</Submit>
        </Form>
      </details>
    </div>
  );
}
