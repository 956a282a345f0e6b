/** The chapters that come before the routes: how to do each task, with the client and without. */

import type { JSX } from "hono/jsx/jsx-runtime";
import { QUOTA_HEADERS } from "../../api/quota-headers.ts";
import { LIMITS } from "../../rules/limits.ts";
import type { Chapter } from "../article.tsx";
import { Paragraph, Terms } from "./parts.tsx";

export function guideChapters(server: string): Chapter[] {
  return [
    { id: "client", title: "The client", body: <Client server={server} /> },
    { id: "matching", title: "Lists and drafts", body: <ListsAndDrafts /> },
    { id: "waiting", title: "Waiting and following", body: <Waiting /> },
    { id: "in-step", title: "Watching your documents", body: <Documents /> },
    { id: "retries", title: "Retries, keys and quotas", body: <Conventions /> },
  ];
}

function Client({ server }: { server: string }): JSX.Element {
  return (
    <>
      <Paragraph text="The `doorknock` package exports a typed client. It is not on the npm registry: run `npm ci && npm pack` in Doorknock's source, and `npm install` the file that this makes." />
      <pre class="typescript">{`import { Doorknock, DoorknockError } from "doorknock";

const doorknock = new Doorknock({ url: "${server}", key: process.env.DOORKNOCK_KEY! });

try {
  const { links } = await doorknock.check({ page: "example.org" });
  console.log(links.filter((link) => link.verdict === "broken"));
} catch (error) {
  if (error instanceof DoorknockError) console.error(error.code, error.message);
}`}</pre>
      <Paragraph text="Each route below shows its method. A method takes the ids in the path, then one object for the body and the query, and then `{ signal, idempotencyKey }`. Await a list for its first page, go through all of it with `for await`, or call `.all()`. A request that meets a passing failure is sent again, and does nothing twice." />
      <Terms
        rows={[
          ["check(params)", "Starts a check, waits for its end, and returns it with all its `links`."],
          ["waitForCheck(id)", "Returns the check once it has ended. Both take `{ onProgress, signal, cancelWhen }`."],
          ["waitForMonitor(id)", "Returns the monitor once it has no run or tests under way."],
          ["quota", "What was left of your quotas at the latest reply."],
        ]}
      />
    </>
  );
}

function ListsAndDrafts(): JSX.Element {
  return (
    <>
      <Paragraph text="Addresses come back in their normal form, each once. A link's `inputs` holds every entry of yours that names it, as you sent it and with its `id`. `metadata` holds your own notes on a check or a monitor, and comes with its webhooks." />
      <pre class="typescript">{`const list = await doorknock.check({
  urls: [{ id: 1, url: "Example.org/a" }, { id: 2, url: "https://example.org/a" }],
  metadata: { job: "import" },
});
for (const { inputs, verdict } of list.links) {
  for (const { id, input } of inputs) console.log(id, input, verdict);
}`}</pre>
      <Paragraph text="To check a draft, send its HTML and the address that it will have. That address is not requested, and a link to a `#section` of the draft is judged by the draft's own ids. A link's `sources` say where it stands. Only links and labels are kept." />
      <pre class="typescript">{`const draft = await doorknock.check({
  document: { url: "https://example.org/news/ferries", html: '<a href="../times">Times</a>' },
});
for (const { url, verdict, message, sources } of draft.links) {
  for (const { line, label } of sources) console.log(line, label, url, verdict, message);
}`}</pre>
    </>
  );
}

function Waiting(): JSX.Element {
  return (
    <>
      <Paragraph text="With `?wait=30`, starting a check holds the request for up to 30 seconds. The reply is 200 if the check has ended and 202 if not, and has its first `results`. A host gets one request a second, so 30 links to one host take 30 seconds." />
      <Paragraph text="A check's `/results` come in the order in which they were found, each once. Pass each `next` back as `cursor`, with `wait`, until it is null. The client does that for you:" />
      <pre class="typescript">{`const crawl = await doorknock.checks.create({ site: "example.org" });
for await (const link of doorknock.checks.results(crawl.id, { verdict: ["broken"] })) {
  console.log(link.url, link.message);
}`}</pre>
    </>
  );
}

function Documents(): JSX.Element {
  return (
    <>
      <Paragraph text="A monitor tests its links again and again, and tells you what changes. Tell it of each save and deletion, by your own id for the document. Any monitor takes documents, and an empty list makes one that has nothing else." />
      <pre class="typescript">{`const monitor = await doorknock.monitors.create({ name: "Blog", urls: [] }, { idempotencyKey: "blog-1" });

// When a document is saved, and when one is deleted:
await doorknock.documents.put(monitor.id, "post-7", {
  url: "https://example.org/news/ferries",
  title: "Ferries",
  html: '<a href="../times">Times</a>',
});
await doorknock.documents.delete(monitor.id, "post-3");

await doorknock.waitForMonitor(monitor.id);
for await (const { documentId, problems } of doorknock.documents.list(monitor.id, { withProblems: true })) {
  console.log(documentId, problems.map((link) => link.url));
}`}</pre>
      <Paragraph text="New links are tested at once, and the others keep their history. `documents.edit` takes 100 documents in one request, for a first import. To find the documents that hold a link, read `monitors.places`." />
      <h3 id="health">Verdict, health and list</h3>
      <Paragraph text="A watched link's `verdict` is what its last test found. Its `health` moves only with time, so that one bad day does not condemn it. Show people its `list`, which takes both into account, and change content unasked only when its `health` is `dead`." />
      <Terms
        rows={[
          ["alive", "Its last test that counted was `ok`."],
          ["failing", "It was `broken` or `unknown` once or twice. A failure counts only 3 days after the one before."],
          [
            "dead",
            "It was `broken` in three such tests in a row. It is tested again only when you ask, or if it is on your own proven host.",
          ],
          ["unreachable", "It was `unknown` in three such tests in a row. A firewall may be the cause."],
          ["null", "No test has counted yet. `blocked`, `skipped` and a missing fragment never count."],
        ]}
      />
    </>
  );
}

function Conventions(): JSX.Element {
  return (
    <>
      <Paragraph text="Any POST takes an `Idempotency-Key` header. A repeat under the same key gets the first request's check, for as long as that is kept. On other routes that make something it gets the first reply, for a day, marked `Idempotent-Replayed: true`. The same key with another body is refused with 422. A refusal does not use a key up." />
      <Paragraph text="An unknown field or query parameter is refused with 400. A field that is `null`, like a parameter that is empty, counts as left out. Replies gain new fields and new reasons over time, so ignore those that you do not know." />
      <Paragraph
        text={`A key can be \`readOnly\`, or limited to one \`site\`. All keys share the account's quotas, and its ${LIMITS.runningChecks} running checks. Each reply to a key says what is left:`}
      />
      <Terms rows={Object.entries(QUOTA_HEADERS).map(([name, { description }]) => [name, description])} />
    </>
  );
}
