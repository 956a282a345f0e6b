/** What the app's pages are made of. */

import type { Child } from "hono/jsx";
import type { JSX } from "hono/jsx/jsx-runtime";
import { useRequestContext } from "hono/jsx-renderer";
import { z } from "zod";
import { LIMITS, MINUTE_MS } from "../../rules/limits.ts";
import { roughly } from "../../rules/wording.ts";
import { Form, Submit, useRefusalOf } from "../posts/form.tsx";

interface HeadingProps {
  title: Child;
  lead?: Child;
  /** The page above this one. */
  back?: { path: string; name: string };
  /** Its buttons. */
  children?: Child;
}

export function Heading({ title, lead, back, children }: HeadingProps): JSX.Element {
  return (
    <div class="heading">
      <div>
        {back && (
          <a class="back" href={back.path}>
            {back.name}
          </a>
        )}
        <h1 class="url">{title}</h1>
        {lead && <p class="muted">{lead}</p>}
      </div>
      <div class="actions">{children}</div>
    </div>
  );
}

/** One topic of a page of settings, with what it is for beside it. */
export function Panel({ title, about, children }: { title: string; about?: Child; children: Child }): JSX.Element {
  return (
    <section class="panel" data-key={title}>
      <div>
        <h2>{title}</h2>
        {about && <p class="muted">{about}</p>}
      </div>
      <div class="card">{children}</div>
    </section>
  );
}

/** Says that there is nothing here, and what to do next. `isPage` makes its title the page's own. */
export function Empty({ title, isPage, children }: { title: string; isPage?: boolean; children: Child }): JSX.Element {
  return (
    <div class="empty">
      {isPage ? <h1>{title}</h1> : <h2>{title}</h2>}
      {children}
    </div>
  );
}

/** A row of a `<ul class="items">`. */
export function Item(props: { id: string; name: Child; detail?: Child; children?: Child }): JSX.Element {
  return (
    <li data-key={props.id}>
      <div>
        <p class="url">{props.name}</p>
        <p class="muted url">{props.detail}</p>
      </div>
      <div class="actions">{props.children}</div>
    </li>
  );
}

export function Badge({ tone, children }: { tone: string; children: Child }): JSX.Element {
  return <span class={`badge ${tone}`}>{children}</span>;
}

export function CopyButton({ text, children }: { text: string; children: Child }): JSX.Element {
  return (
    <button class="button quiet scripted" type="button" data-copy={text} aria-live="polite">
      {children}
    </button>
  );
}

export function Copyable({ label, text }: { label: string; text: string }): JSX.Element {
  return (
    <div class="copyable">
      <span class="muted">{label}</span>
      <code>{text}</code>
      <CopyButton text={text}>
        Copy<span class="visually-hidden">: {label}</span>
      </CopyButton>
    </div>
  );
}

/** A secret that cannot be shown again. */
export function Secret({ label, text, children }: { label: string; text: string; children: Child }): JSX.Element {
  return (
    <div class="notice ok secret" tabindex={-1} autofocus>
      <p>
        <strong>Copy this now. It is shown only once.</strong> {children}
      </p>
      <Copyable label={label} text={text} />
    </div>
  );
}

/** What cannot be undone takes a second click, after `children` have said what is lost. */
export function Destroy({ label, to, children }: { label: string; to: string; children: Child }): JSX.Element {
  return (
    <details class="destroy" open={useRefusalOf(to) !== undefined}>
      <summary class="button quiet">{label}…</summary>
      <Form action={to}>
        {children}
        <Submit look="danger">{label} for good</Submit>
      </Form>
    </details>
  );
}

/** The part that the script keeps up to date, every `seconds` or as a search is typed. */
export function Live({ seconds, children }: { seconds?: number | false; children: Child }): JSX.Element {
  const { pathname, search } = new URL(useRequestContext().req.url);
  return (
    <div id="live" data-refresh-seconds={seconds || undefined}>
      {seconds && (
        <p class="notice unscripted">
          Work is under way. <a href={pathname + search}>Reload to see the latest</a>.
        </p>
      )}
      {children}
    </div>
  );
}

/** Such as "3 days ago" or "in 2 hours", which needs no time zone. */
export function When({ at }: { at: string | number }): JSX.Element {
  const date = new Date(at);
  const ms = date.getTime() - Date.now();
  const span = Math.abs(ms) < MINUTE_MS ? null : roughly(Math.max(Math.abs(ms), 2 * MINUTE_MS));
  const [ahead, past] = span ? [`in ${span}`, `${span} ago`] : ["in a moment", "just now"];
  return (
    <time datetime={date.toISOString()} title={date.toUTCString()}>
      {ms > 0 ? ahead : past}
    </time>
  );
}

/** What a `Search` sends. */
export const SearchText = z.string().trim().max(LIMITS.urlLength).catch("");

/** `keep` holds the page's other filters. */
export function Search(props: { label: string; text: string; keep?: Record<string, string | undefined> }): JSX.Element {
  const { label, text, keep = {} } = props;
  return (
    <search class="finder">
      <form>
        {Object.entries(keep).map(([name, value]) => value && <input type="hidden" name={name} value={value} />)}
        <input type="search" name="text" value={text} aria-label={label} placeholder={label} />
        <button class="button quiet unscripted" type="submit">
          Search
        </button>
      </form>
    </search>
  );
}

/** Leads through a list that is read from a `cursor`. `path` is this page's, with its query. */
export function Pager({ next, path }: { next: string | null; path?: string }): JSX.Element {
  const { pathname, searchParams } = new URL(path ?? "", useRequestContext().req.url);
  const { cursor, ...query } = Object.fromEntries(searchParams);
  return (
    <p class="actions pager">
      {cursor && (
        <a class="button quiet" href={withQuery(pathname, query)}>
          Back to the first
        </a>
      )}
      {next && (
        <a class="button quiet" href={withQuery(pathname, { ...query, cursor: next })} rel="next">
          Show the next
        </a>
      )}
    </p>
  );
}

/** Empty parameters are left out. */
export function withQuery(path: string, query: Record<string, string | undefined>): string {
  const parameters = new URLSearchParams(
    Object.entries(query).flatMap(([name, value]) => (value ? [[name, value]] : [])),
  );
  return parameters.size === 0 ? path : `${path}?${parameters}`;
}
