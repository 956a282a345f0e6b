import { Hono } from "hono";
import type { Child } from "hono/jsx";
import type { JSX } from "hono/jsx/jsx-runtime";
import { requireAccount } from "../../accounts/accounts.ts";
import { planOf, STARTER } from "../../accounts/plans.ts";
import { startOfNextDay } from "../../rules/days.ts";
import { POLITENESS } from "../../rules/limits.ts";
import { figure } from "../../rules/wording.ts";
import { countPeople } from "../../teams/invitations.ts";
import { MailLink } from "../outside-link.tsx";
import { AppPage } from "./page.tsx";
import { Heading, When } from "./parts.tsx";
import { listTeamSites } from "./team/access.tsx";
import { type AppEnv, allow } from "./viewer.ts";

const NEARLY_FULL = 0.8;

export const usage = new Hono<AppEnv>().use(allow("member")).get("/", async (c) => {
  const { DB: db, OPERATOR_EMAIL } = c.env;
  const { id } = c.var.team;
  const [{ quotas, used }, plan, people, monitors] = await Promise.all([
    requireAccount(db, id),
    planOf(db, id),
    countPeople(db, id),
    listTeamSites(c),
  ]);
  const watched = monitors.reduce((sum, monitor) => sum + monitor.counts.total, 0);
  const lead = (
    <>
      {plan.name ? (
        <>
          You are on the <strong>{plan.name}</strong> plan.
        </>
      ) : (
        "The operator set these limits for you."
      )}{" "}
      For more, write to <MailLink address={OPERATOR_EMAIL} />.
    </>
  );
  return c.render(
    <AppPage title="Usage" section="/app/usage">
      <Heading title="Usage" lead={lead} />
      <div class="gauges">
        <Gauge name="Sites" used={monitors.length} most={plan.monitors}>
          A page or a list that you watch counts as one.
        </Gauge>
        <Gauge name="Links checked today" used={used.dailyLinks} most={quotas.dailyLinks}>
          Starts afresh <When at={startOfNextDay(Date.now())} />. Work that does not fit waits until then.
        </Gauge>
        <Gauge name="Links watched" used={watched} most={quotas.storedLinks}>
          On all your sites together.
        </Gauge>
        <Gauge name="Links in past checks" used={used.storedLinks} most={quotas.storedLinks}>
          <a href="/app/checks">Delete a check</a> to free its room.
        </Gauge>
        <Gauge name="People" used={people} most={plan.people}>
          Guests and open invitations count too.
        </Gauge>
      </div>
      <p class="muted">
        A site that you have not proven to be yours gets at most {figure(POLITENESS.dailyRequestsPerHost)} requests a
        day from {plan.name === STARTER ? "all starter accounts and free checks together" : "your team"}.
      </p>
    </AppPage>,
  );
});

function Gauge({
  name,
  used,
  most,
  children,
}: {
  name: string;
  used: number;
  most: number;
  children: Child;
}): JSX.Element {
  const tone = used >= most ? "broken" : used >= most * NEARLY_FULL ? "blocked" : "";
  return (
    <section class={`card ${tone}`}>
      <h2>{name}</h2>
      <p>
        <strong>{figure(used)}</strong> of {figure(most)}
      </p>
      <progress value={used} max={most} aria-label={name} />
      <p class="muted">{children}</p>
    </section>
  );
}
