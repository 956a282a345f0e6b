import type { Child } from "hono/jsx";
import type { JSX } from "hono/jsx/jsx-runtime";
import type { ProofMethod } from "../../contract/sites.ts";
import type { Env } from "../../platform/env.ts";
import { askForLook, type Guide, isLooking, openGuide } from "../../proofs/guides.ts";
import { type Site, viewSite } from "../../proofs/sites.ts";
import { piecesFor } from "../../proofs/tokens.ts";
import { MINUTE_MS } from "../../rules/limits.ts";
import { Copyable, Live, When } from "../app/parts.tsx";
import { Action } from "../posts/form.tsx";
import { Day } from "../time.tsx";

const FINDINGS_LAST_MS = 15 * MINUTE_MS;
const METHOD_NAMES: Record<ProofMethod, string> = {
  meta: "A tag on the home page",
  dns: "A DNS record",
  file: "A file on the server",
  wordpress: "The WordPress plugin",
};

/** Whoever opens the page wants to know how things stand now. A page that only refreshes itself asks for nothing. */
export async function visitGuide(env: Env, site: Site, isRefresh: boolean): Promise<Guide> {
  const guide = await openGuide(env.DB, site);
  const now = Date.now();
  if (isRefresh || viewSite(site, now).state === "proven" || now - guide.askedAt < FINDINGS_LAST_MS) return guide;
  await askForLook(env, site);
  return openGuide(env.DB, site);
}

interface GuideProps {
  guide: Guide;
  /** Where a post asks for a look. */
  path: string;
  /** What to do once it is proven. */
  onwards: Child;
  /** Further ways to get it done. */
  children?: Child;
}

export function ProofGuide({ guide, path, onwards, children }: GuideProps): JSX.Element {
  const now = Date.now();
  const { host, token, state, method, provenUntil } = viewSite(guide.site, now);
  if (state === "proven") {
    return (
      <Live>
        <div class="card ok proof-state">
          <div>
            <h2>{host} is proven</h2>
            <p class="muted">
              By {method && METHOD_NAMES[method].replace(/^\w/, (first) => first.toLowerCase())}. Leave it in place: we
              look for it every week.
            </p>
          </div>
          {onwards}
        </div>
      </Live>
    );
  }
  const pieces = piecesFor(host, token);
  const looking = isLooking(guide, now);
  return (
    <Live seconds={looking ? 1 : guide.lookAt !== null && 10}>
      <div class="card blocked proof-state">
        <div>
          <h2 aria-live="polite">
            {looking ? "Looking for the proof…" : state === "claimed" ? "No proof yet" : "The proof has gone missing"}
          </h2>
          <p class="muted">
            {state === "lapsing" && provenUntil && (
              <>
                Put it back before <Day at={provenUntil} />.{" "}
              </>
            )}
            Do any one of the things below.{" "}
            {guide.lookAt !== null && (
              <>
                We look again by ourselves <When at={Math.max(guide.lookAt, now + 1000)} />, so you can close this page.
              </>
            )}
          </p>
        </div>
        <Action to={path} look="">
          Check now
        </Action>
      </div>
      <div class="card methods">
        <Method method="meta" guide={guide} about="Quickest if you can edit the site">
          <p>
            Put this in the <code>&lt;head&gt;</code> of the home page. Most site builders call that “header code” or
            “code injection”.
          </p>
          <Copyable label="Tag" text={pieces.tag} />
        </Method>
        <Method method="dns" guide={guide} about="Also covers subdomains">
          <p>Add a TXT record where the domain’s DNS is kept. Some providers add the domain to the name themselves.</p>
          <Copyable label="Name" text={pieces.recordName} />
          <Copyable label="Value" text={pieces.recordValue} />
        </Method>
        <Method method="file" guide={guide} about="If you can upload files">
          <Copyable label="Address of the file" text={pieces.fileUrl} />
          <Copyable label="Its one line" text={token} />
        </Method>
        {children}
      </div>
    </Live>
  );
}

interface MethodProps {
  method: ProofMethod;
  guide: Guide;
  about: string;
  children: Child;
}

export function Method({ method, guide, about, children }: MethodProps): JSX.Element {
  const finding = guide.findings.find((each) => each.method === method);
  return (
    <section>
      <div>
        <h3>{METHOD_NAMES[method]}</h3>
        <p class="muted">{about}</p>
      </div>
      <div>
        {children}
        {finding && (
          <p class="found url">
            <strong>
              What we found <When at={finding.foundAt} />:
            </strong>{" "}
            {finding.failure}
          </p>
        )}
      </div>
    </section>
  );
}
