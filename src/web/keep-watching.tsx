import type { JSX } from "hono/jsx/jsx-runtime";
import type { Signup } from "./signup.ts";

/** The offer under a free check's report. The address comes along through signing in. */
export function KeepWatching({ page, signup }: { page: string; signup: Signup }): JSX.Element {
  return (
    <section class="card offer-to-watch">
      <div>
        <h2>Links go on dying after today</h2>
        <p class="muted">
          With an account we check this page every week, mail you when a link breaks, and can take on its whole site.{" "}
          {!signup.isOpen && <a href={signup.url}>{signup.label}</a>}
        </p>
      </div>
      <a class="button" href={`/app/sites/new?${new URLSearchParams({ page })}`}>
        Keep watching this page
      </a>
    </section>
  );
}
