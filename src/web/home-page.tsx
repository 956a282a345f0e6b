import type { JSX } from "hono/jsx/jsx-runtime";
import type { Plan } from "../accounts/plans.ts";
import { PROBLEMS, type Problem } from "../contract/problem.ts";
import { FREE } from "../free-checks/allowance.ts";
import { REASONS, type Reason } from "../rules/verdict/reasons.ts";
import { roughly } from "../rules/wording.ts";
import styles from "./assets/home.css";
import type { Asset } from "./assets.ts";
import { ADDRESS_INPUT, Fault, inputFor } from "./field.tsx";
import { faultOf, type Typed } from "./forms.ts";
import { Offer } from "./home-offer.tsx";
import { Layout } from "./layout.tsx";
import type { Signup } from "./signup.ts";
import { VerdictBadge } from "./verdict-badge.tsx";

export const HOME_STYLES: Asset = { path: "/assets/home.css", text: styles };

const EXAMPLES: { url: string; reason: Reason }[] = [
  { url: "example.org/2019.pdf", reason: "not-found" },
  { url: "example.net/guides", reason: "redirected-to-home" },
  { url: "example.com/forum", reason: "bot-wall" },
  { url: "example.org/about", reason: "redirected" },
];

interface HomeProps {
  typed: Typed;
  problem?: Problem;
  /** The path of the report that this browser last made. */
  earlier: string | null;
  signup: Signup;
  /** What a new account gets, where people can make one. */
  starter: Plan | null;
}

export function HomePage(props: HomeProps): JSX.Element {
  const { typed, problem, earlier, signup } = props;
  const fault = faultOf("page", problem);
  const isRefused = problem !== undefined && fault === undefined;
  return (
    <Layout
      title={problem ? "The check was not started" : "Find the links that are really dead"}
      description="A link checker that tells dead links from sites that only turn robots away. Check a page for free."
      section="/"
      styles={[HOME_STYLES]}
    >
      <div class="hero narrow">
        <h1>
          Find the links that are <em>really</em> dead
        </h1>
        <p class="lead">
          Doorknock tries each link on your page, tells the broken ones from those that only turn robots away, and says
          what to do about each.
        </p>
      </div>
      <div class="narrow">
        {isRefused && <Refusal {...props} problem={problem} />}
        <CheckForm typed={typed} fault={fault} />
        {earlier && !isRefused && (
          <p class="earlier">
            <a href={earlier}>Open your earlier report</a>
          </p>
        )}
        {!isRefused && (
          <p class="earlier muted">
            Whole sites to look after? <a href={signup.url}>{signup.label}</a>.
          </p>
        )}
      </div>
      <Verdicts />
      <Offer signup={signup} starter={props.starter} />
    </Layout>
  );
}

function Refusal({ problem, earlier, signup }: HomeProps & { problem: Problem }): JSX.Element {
  const { liftsAt } = problem.extras;
  return (
    <div class="notice blocked refusal" role="alert">
      <h2>{PROBLEMS[problem.code].title}</h2>
      <p>
        {problem.message} {liftsAt && `That is in about ${roughly(liftsAt - Date.now())}.`}
      </p>
      <p class="ways">
        {earlier && <a href={earlier}>Open your earlier report</a>}
        <a href={signup.url}>{signup.label}</a>
      </p>
    </div>
  );
}

function CheckForm({ typed, fault }: { typed: Typed; fault: string | undefined }): JSX.Element {
  return (
    <form class="card check-form" method="post" action="/">
      <label for="page">Address of the page</label>
      <Fault name="page" fault={fault} />
      <div class="ask">
        <input {...inputFor("page", fault)} {...ADDRESS_INPUT} value={typed.page} placeholder="example.org/article" />
        <button class="button" type="submit">
          Check its links
        </button>
      </div>
      <p id="page-hint">Free, with no account: one page a day, and up to {FREE.links} of its links.</p>
    </form>
  );
}

function Verdicts(): JSX.Element {
  return (
    <section class="verdicts">
      <div>
        <h2>“Broken” means that a reader would not get there</h2>
        <p>
          Many sites refuse programs and welcome people. Others answer “OK” for a page that is long gone. Doorknock
          keeps these apart, so you spend your time on the links that need it.
        </p>
        <p>
          It is a good guest, too: one request a second to a host, under its own name.{" "}
          <a href="/bot">See how it behaves</a>.
        </p>
      </div>
      <ul class="card" aria-label="Examples of verdicts">
        {EXAMPLES.map(({ url, reason }) => (
          <li>
            <strong>{url}</strong>
            <VerdictBadge verdict={REASONS[reason].verdict} />
            <span class="muted">{REASONS[reason].message}</span>
          </li>
        ))}
      </ul>
    </section>
  );
}
