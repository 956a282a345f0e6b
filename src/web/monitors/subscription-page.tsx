import type { JSX } from "hono/jsx/jsx-runtime";
import type { Subscriber } from "../../notices/digests/subscribers.ts";
import type { MonitorMention } from "../../notices/monitor-mentions.ts";
import { Layout } from "../layout.tsx";

const HEADINGS: Record<Subscriber["state"], string> = {
  pending: "Do you want these link reports?",
  confirmed: "You get these link reports",
  unsubscribed: "You are unsubscribed",
};

interface SubscriptionProps {
  subscriber: Subscriber;
  monitors: MonitorMention[];
}

/** Mail scanners open every link, so opening this changes nothing: only its buttons do. */
export function SubscriptionPage({ subscriber, monitors }: SubscriptionProps): JSX.Element {
  const { state, token } = subscriber;
  const email = <strong class="url">{subscriber.email}</strong>;
  const account = <strong class="url">{subscriber.accountName}</strong>;
  return (
    <Layout title={HEADINGS[state]}>
      <div class="narrow">
        <p class="eyebrow">E-mail digest</p>
        <h1>{HEADINGS[state]}</h1>
        {state === "unsubscribed" ? (
          <p class="lead">
            We send {email} nothing more for the account {account}, even if it adds the address again.
          </p>
        ) : (
          <p class="lead">
            The account {account} {state === "pending" ? "would like to tell" : "tells"} {email} when links that it
            watches die or recover. That is one mail a day at most, unless something is urgent.
          </p>
        )}
        {state !== "unsubscribed" && (
          <ul>
            {monitors.map(({ name, reportUrl }) => (
              <li class="url">{state === "confirmed" ? <a href={reportUrl}>{name}</a> : name}</li>
            ))}
          </ul>
        )}
        <form method="post">
          {state !== "confirmed" && (
            <button
              class={state === "pending" ? "button" : "button quiet"}
              type="submit"
              formaction={`/digest/${token}/confirm`}
            >
              {state === "pending" ? "Yes, send them" : "Subscribe again"}
            </button>
          )}{" "}
          {state !== "unsubscribed" && (
            <button class="button quiet" type="submit" formaction={`/digest/${token}/unsubscribe`}>
              {state === "pending" ? "No, and do not ask again" : "Unsubscribe"}
            </button>
          )}
        </form>
      </div>
    </Layout>
  );
}
