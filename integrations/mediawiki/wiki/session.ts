/** The bot's connection to a wiki, and what it has learnt of that wiki. */

import manifest from "../../../package.json" with { type: "json" };
import type { WikiSettings } from "../settings.ts";
import { WikiClient } from "./client.ts";

/** Older releases ignore `baserevid`, and would overwrite a concurrent edit. */
const LEAST_RELEASE = "1.35";
const TEMPLATE_NAMESPACE = 10;

export interface Session {
  client: WikiClient;
  settings: WikiSettings;
  /** Such as `en`. */
  language: string;
  /** Each name of the template namespace, and of all the others. */
  prefixes: { template: string[]; other: string[] };
  /** The name under which the API gives a page's headings. */
  headingsProp: "tocdata" | "sections";
  hasTemplateData: boolean;
  /** Tells the user something about this wiki. */
  say(message: string): void;
}

interface SiteInfo {
  general?: { generator: string; lang: string };
  namespaces: Record<string, { id: number; name: string; canonical?: string }>;
  namespacealiases: { id: number; alias: string }[];
  userinfo: { rights: string[] };
}

/** Logs in if there is a password. A dry run needs none on a public wiki. */
export async function openSession(settings: WikiSettings, write: boolean, say: Session["say"]): Promise<Session> {
  const { api, user, account, contact, maxlag, password_env } = settings;
  const password = process.env[password_env];
  if (write && !password) throw new Error(`--write needs the password of ${user} in ${password_env}.`);
  const userAgent = encodeHeader(
    `Doorknock-wiki/${manifest.version} (User:${account}${contact ? `; ${contact}` : ""})`,
  );
  const client = new WikiClient({ api, userAgent, maxlag, say, login: password ? { user, password } : undefined });
  const about = { meta: ["siteinfo", "userinfo"], siprop: ["general", "namespaces", "namespacealiases"] };
  const site = await client
    .logIn()
    .then(() => client.query<SiteInfo | undefined>({ ...about, uiprop: "rights", maxlag: false }))
    .catch((cause) => {
      throw new Error(`Can't open the wiki at ${api}: ${describeFailure(cause, settings)}`, { cause });
    });
  if (!site?.general) throw new Error(`${api} does not answer as a MediaWiki's api.php does.`);
  if (write) assertFitToWrite(settings, site.general.generator, site.userinfo.rights);
  return {
    client,
    settings,
    say,
    language: site.general.lang,
    prefixes: prefixesOf(site),
    ...(await featuresOf(client)),
  };
}

function prefixesOf({ namespaces, namespacealiases }: SiteInfo): Session["prefixes"] {
  const all = [
    ...Object.values(namespaces).flatMap(({ id, name, canonical = name }) =>
      [name, canonical].map((alias) => ({ id, alias })),
    ),
    ...namespacealiases,
  ];
  const [template = [], other = []] = [true, false].map((isTemplate) =>
    all.filter(({ id }) => (id === TEMPLATE_NAMESPACE) === isTemplate).map(({ alias }) => alias),
  );
  return { template, other };
}

async function featuresOf(client: WikiClient): Promise<Pick<Session, "headingsProp" | "hasTemplateData">> {
  type Module = { name: string; parameters: { name: string; type: string | string[] }[] };
  const request = { action: "paraminfo", modules: ["parse", "templatedata"] };
  const { modules } = (await client.request<{ paraminfo: { modules: Module[] } }>(request)).paraminfo;
  const props = modules.find(({ name }) => name === "parse")?.parameters.find(({ name }) => name === "prop")?.type;
  return {
    headingsProp: props?.includes("tocdata") ? "tocdata" : "sections",
    hasTemplateData: modules.some(({ name }) => name === "templatedata"),
  };
}

function assertFitToWrite({ account, require_bot_flag }: WikiSettings, generator: string, rights: string[]): void {
  if (generator.localeCompare(`MediaWiki ${LEAST_RELEASE}`, "en", { numeric: true }) < 0) {
    throw new Error(`--write needs MediaWiki ${LEAST_RELEASE} or later, and the wiki runs ${generator}.`);
  }
  if (require_bot_flag && !rights.includes("bot")) {
    throw new Error(
      `${account} can't mark edits as a bot's. Put the account in the bot group and give its bot password the ` +
        "high-volume grant, or set require_bot_flag = false for a trial.",
    );
  }
}

function describeFailure(error: Error & { code?: string }, settings: WikiSettings): string {
  if (error.code === "readapidenied") return `reading it needs the password in ${settings.password_env}.`;
  return error.code === "not-json" ? "that is not the address of its api.php." : error.message;
}

/** A user name may be in any script, and a header may not. */
function encodeHeader(text: string): string {
  return text.replace(/[^ -~]+/g, encodeURIComponent);
}
