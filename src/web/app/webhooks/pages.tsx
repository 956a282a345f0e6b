import type { JSX } from "hono/jsx/jsx-runtime";
import { z } from "zod";
import { cursorParameter, readPage } from "../../../api/paging.ts";
import { viewDelivery, viewWebhook } from "../../../api/webhooks.ts";
import { NOTICE_TYPES, type NoticeType } from "../../../notices/changes.ts";
import { CHALLENGE_PARAMETER } from "../../../notices/webhooks/challenge.ts";
import { listDeliveries } from "../../../notices/webhooks/outbox.ts";
import { listWebhooks, ownWebhook, type Webhook } from "../../../notices/webhooks/webhooks.ts";
import { plural } from "../../../rules/wording.ts";
import { ADDRESS_INPUT } from "../../field.tsx";
import { parseForm } from "../../forms.ts";
import { Action, Choices, Field, Form, Submit } from "../../posts/form.tsx";
import { param } from "../../posts/submit.ts";
import { AppPage } from "../page.tsx";
import { Badge, Destroy, Empty, Heading, Item, Live, Pager, Panel, Secret, When } from "../parts.tsx";
import type { AppContext } from "../viewer.ts";

const DELIVERIES_A_PAGE = 20;
const DeliveriesQuery = z.object({ cursor: cursorParameter(z.int()) });

const EVENT_HINTS: Partial<Record<NoticeType, string>> = {
  "link.broken": "A link on your own site broke.",
  "link.dead": "A link is confirmed dead.",
  "link.unreachable": "A link keeps giving no answer.",
  "link.recovered": "A link works again.",
  "source.unreadable": "A site could not be read.",
  "source.readable": "It can be read again.",
  "proof.lapsing": "A site’s proof has gone missing.",
  "proof.lapsed": "A site’s proof has ended.",
  "check.finished": "A one-off check has ended.",
};
const STATES = {
  active: <Badge tone="ok">Active</Badge>,
  failing: <Badge tone="blocked">Failing</Badge>,
  disabled: <Badge tone="broken">Disabled</Badge>,
  pending: <Badge tone="blocked">Waiting</Badge>,
  delivered: <Badge tone="ok">Delivered</Badge>,
  failed: <Badge tone="broken">Failed</Badge>,
};

export async function showWebhooks(c: AppContext, created?: Webhook): Promise<Response> {
  const all = (await listWebhooks(c.env.DB, c.var.team.id)).map(viewWebhook);
  return c.render(
    <AppPage title="Webhooks" section="/app/webhooks">
      <Heading title="Webhooks" lead="We post each change, signed, to an address of yours." />
      {created && (
        <Secret label="Signing secret" text={created.secret}>
          Any Standard Webhooks library verifies our messages with it.
        </Secret>
      )}
      {all.length > 0 && (
        <Panel title="The team’s webhooks">
          <ul class="items">
            {all.map(({ id, url, state, events }) => (
              <Item
                id={id}
                name={
                  <>
                    <a href={`/app/webhooks/${id}`}>{url}</a> {STATES[state]}
                  </>
                }
                detail={plural(events.length, "event")}
              >
                {state !== "disabled" && (
                  <Action to={`/app/webhooks/${id}/test`} about={url}>
                    Send a test
                  </Action>
                )}
              </Item>
            ))}
          </ul>
        </Panel>
      )}
      <Panel
        title={all.length === 0 ? "Add your first" : "Add another"}
        about={
          <>
            We first send it a GET with the parameter <code>{CHALLENGE_PARAMETER}</code>. It agrees by answering with
            that value.
          </>
        }
      >
        <Form action="/app/webhooks">
          <Field name="url" label="Address" {...ADDRESS_INPUT} placeholder="https://example.org/hooks/doorknock" />
          <Choices
            name="events"
            legend="Events"
            type="checkbox"
            choices={NOTICE_TYPES.map((value) => ({ value, label: value, hint: EVENT_HINTS[value] }))}
            chosen={NOTICE_TYPES}
          />
          <Submit>Add the webhook</Submit>
        </Form>
      </Panel>
    </AppPage>,
  );
}

export async function showWebhook(c: AppContext): Promise<Response> {
  const webhook = await ownWebhook(c.env.DB, c.var.team.id, param(c, "id"));
  const { items, next } = await readPage(
    { ...parseForm(DeliveriesQuery, c.req.query()), limit: DELIVERIES_A_PAGE },
    ({ limit, after }) => listDeliveries(c.env.DB, webhook.id, { limit, before: after }),
    (delivery) => delivery.noticeId,
  );
  const { id, url, state, events, disabledReason } = viewWebhook(webhook);
  const path = `/app/webhooks/${id}`;
  const isSending = state !== "disabled" && items.some((each) => each.state === "pending" && each.attemptedAt === null);
  return c.render(
    <AppPage title="Webhook" section="/app/webhooks">
      <Live seconds={isSending && 2}>
        <Heading
          title={url}
          lead={
            <>
              {STATES[state]} {events.join(", ")}
            </>
          }
          back={{ path: "/app/webhooks", name: "Webhooks" }}
        >
          {state !== "active" && <Action to={`${path}/enable`}>Resume</Action>}
          {state !== "disabled" && (
            <Action to={`${path}/test`} look="">
              Send a test
            </Action>
          )}
        </Heading>
        {state !== "active" && (
          <p class="notice blocked">
            {disabledReason ?? "Deliveries fail, and we try ever more seldom."} Mend the address, then press Resume.
          </p>
        )}
        {items.length === 0 ? (
          <Empty title="Nothing has been sent yet">
            <p>Send a test to see a signed message arrive.</p>
          </Empty>
        ) : (
          <ul class="card items" aria-label="Deliveries">
            {items.map((delivery) => (
              <Delivery {...viewDelivery(delivery, webhook)} />
            ))}
          </ul>
        )}
        <Pager next={next} />
      </Live>
      <Panel title="Delete it" about="To get a new secret, delete it and add it again.">
        <Destroy label="Delete the webhook" to={`${path}/delete`}>
          <p>Nothing more is sent to it, and its deliveries are deleted.</p>
        </Destroy>
      </Panel>
    </AppPage>,
  );
}

function Delivery(delivery: ReturnType<typeof viewDelivery>): JSX.Element {
  const { id, state, attempts, status, error, createdAt, nextAttemptAt, payload } = delivery;
  return (
    <li data-key={id}>
      <div>
        <p>
          <strong>{payload.type}</strong> {STATES[state]}
        </p>
        <p class="muted">
          <When at={createdAt} /> · {plural(attempts, "attempt")}{" "}
          {error ? `· ${error}` : status !== null && `· HTTP ${status}`}
          {nextAttemptAt && attempts > 0 && (
            <>
              {" "}
              Next <When at={nextAttemptAt} />.
            </>
          )}
        </p>
        <details>
          <summary>Message</summary>
          <pre>{JSON.stringify(payload, null, 2)}</pre>
        </details>
      </div>
    </li>
  );
}
