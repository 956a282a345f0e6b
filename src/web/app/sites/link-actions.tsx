/** What a member does to one link, or to many at once. */

import { Hono } from "hono";
import { z } from "zod";
import { TERMS_FIELDS } from "../../../api/check-input.ts";
import { MONITOR_LIMITS } from "../../../contract/monitors.ts";
import { invalidField } from "../../../contract/problem.ts";
import { changeMonitor } from "../../../monitors/manage.ts";
import { monitorOwner } from "../../../monitors/owner.ts";
import { isExcluded } from "../../../rules/address/excludes.ts";
import { plural } from "../../../rules/wording.ts";
import { Field, Form, Submit } from "../../posts/form.tsx";
import { done, submit, ticked } from "../../posts/submit.ts";
import { Panel, withQuery } from "../parts.tsx";
import type { AppContext, AppEnv } from "../viewer.ts";
import { SitePage } from "./frame.tsx";
import { showLinks } from "./links-page.tsx";
import { linksPath, queryOf, withRechecked } from "./links-query.ts";
import { sitePath } from "./site.ts";

const Chosen = z.object({
  url: ticked(z.string()).pipe(
    z.array(z.string()).min(1, "Select at least one link.").max(MONITOR_LIMITS.linksPerAction),
  ),
  note: z.string().trim().max(MONITOR_LIMITS.noteLength).default(""),
});

/** The patterns of a text area, one a line. */
export const Patterns = z.string().transform((text, context) => {
  const { data, error } = TERMS_FIELDS.exclude.safeParse(
    [...new Set(text.split("\n").map((line) => line.trim()))].filter(Boolean),
  );
  if (error) context.addIssue(error.issues[0]?.message ?? error.message);
  return data ?? z.NEVER;
});
export const PATTERNS_HINT =
  "One a line. A link is skipped if its address contains the line, in which * stands for any text.";

export const linkActions = new Hono<AppEnv>()
  .post(
    "/recheck",
    submit(Chosen, showLinks, async (c, { url }) => {
      const urls = await monitorOwner(c.env, c.var.site.id).recheck(url);
      return c.redirect(wayBack(c, urls), 303);
    }),
  )
  .post(
    "/dismiss",
    submit(Chosen, showLinks, async (c, { url, note }) => {
      const urls = await monitorOwner(c.env, c.var.site.id).dismiss(url, { dismissed: true, note: note || null });
      return done(c, wayBack(c), `${plural(urls.length, "link")} dismissed. To undo that, look under “Dismissed”.`);
    }),
  )
  .post(
    "/restore",
    submit(Chosen, showLinks, async (c, { url }) => {
      const urls = await monitorOwner(c.env, c.var.site.id).dismiss(url, { dismissed: false });
      return done(c, wayBack(c), `${plural(urls.length, "link")} restored.`);
    }),
  )
  .get("/exclude", (c) => showExclude(c, c.req.queries("url")))
  .post(
    "/exclude",
    submit(Chosen, showLinks, async (c, { url }) => showExclude(c, url)),
  )
  .post(
    "/excludes",
    submit(z.object({ patterns: Patterns }), showExclude, async (c, { patterns }) => {
      const { site } = c.var;
      if (patterns.length === 0) throw invalidField("patterns", "Give at least one pattern.");
      const { data: exclude, error } = Patterns.safeParse([...site.terms.exclude, ...patterns].join("\n"));
      if (error)
        throw invalidField(
          "patterns",
          "That would be too many patterns. Cover more with a *, or remove some in the settings.",
        );
      refuseExcludingAll(c, "patterns", patterns);
      await changeMonitor(c.env, site, { exclude });
      return done(
        c,
        sitePath(site),
        `${plural(patterns.length, "pattern")} excluded. The site’s settings list them all.`,
      );
    }),
  );

/** The address of a site's home page is part of all its others, so excluding that link would end all its checks. */
export function refuseExcludingAll(c: AppContext, field: string, patterns: string[]): void {
  const { target } = c.var.site;
  const pattern = patterns.find((each) => target !== null && isExcluded(target, [each]));
  if (pattern)
    throw invalidField(field, `“${pattern}” matches the site’s own address. Make it longer, or dismiss the link.`);
}

/** To the page that the form was on: one link's, or the list as it was filtered. */
function wayBack(c: AppContext, rechecked: string[] = []): string {
  const url = c.req.query("url");
  if (url === undefined) return linksPath(c, withRechecked(queryOf(c), rechecked));
  return withQuery(sitePath(c.var.site, "/link"), { url, rechecked: rechecked.length > 0 ? "1" : undefined });
}

function showExclude(c: AppContext, urls: string[] = []): Response | Promise<Response> {
  const { site } = c.var;
  return c.render(
    <SitePage tab="">
      <Panel
        title="Exclude links"
        about="We no longer ask for them, or for any that match later. To hide one link and go on testing it, dismiss it instead."
      >
        <Form action={sitePath(site, "/excludes")}>
          <Field
            name="patterns"
            label="Patterns"
            hint={`${PATTERNS_HINT} Shorten a line to cover a whole folder or host.`}
            value={urls.map((url) => url.replace(/^https?:\/\//, "")).join("\n")}
            rows={Math.min(urls.length + 2, 12)}
            spellcheck={false}
          />
          <div class="actions">
            <Submit>Exclude</Submit>
            <a class="button quiet" href={sitePath(site)}>
              Cancel
            </a>
          </div>
        </Form>
      </Panel>
    </SitePage>,
  );
}
