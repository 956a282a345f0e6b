import type { Doorknock } from "../../client/client.ts";
import { DoorknockError } from "../../client/error.ts";
import type { SiteView } from "../../contract/sites.ts";
import { PROOF_METHODS, type ProofMethod } from "../../contract/sites.ts";
import { describeScopes } from "../../do-not-crawl/coverage.ts";
import { readTypedHost } from "../../rules/address/typed-host.ts";
import { EXIT } from "../exit-codes.ts";
import { minute, table } from "../layout.ts";
import type { Reply } from "../replies.ts";

export async function addSite(client: Doorknock, host: string): Promise<Reply> {
  const site = await client.sites.create({ host });
  const steps = [
    `To prove that ${site.host} is yours, do one of these:`,
    "",
    ...describeByMethod(site.instructions),
    "",
    `Then run: doorknock sites verify ${site.host}`,
  ];
  return { json: site, lines: site.state === "proven" ? describeProof(site) : steps };
}

/** DNS goes first, since it covers the most and costs the site no request. */
export async function verifySite(client: Doorknock, typed: string, only?: ProofMethod): Promise<Reply> {
  const { id, host } = await findSite(client, typed);
  const failures: Partial<Record<ProofMethod, string>> = {};
  for (const method of only ? [only] : PROOF_METHODS) {
    try {
      const site = await client.sites.verify(id, { method });
      return { json: site, lines: describeProof(site) };
    } catch (error) {
      if (!(error instanceof DoorknockError && error.code === "proof-not-found")) throw error;
      failures[method] = error.message;
    }
  }
  process.exitCode = EXIT.problems;
  const hint = `To see what to put in place: doorknock sites add ${host}`;
  return {
    json: { host, failures },
    lines: [`No proof was found for ${host}.`, "", ...describeByMethod(failures), "", hint],
  };
}

export async function listSites(client: Doorknock): Promise<Reply> {
  const sites = await client.sites.list().all();
  if (sites.length === 0) return { json: sites, lines: ["You have no sites. Claim one: doorknock sites add <host>"] };
  const rows = sites.map(({ host, state, method, provenUntil, covers }) => [
    host,
    state,
    method ?? "-",
    provenUntil === null ? "-" : minute(provenUntil),
    describeScopes(covers) || "-",
  ]);
  const warnings = sites.flatMap(({ host, failure }) => (failure === null ? [] : ["", `${host}: ${failure}`]));
  return { json: sites, lines: [...table([["HOST", "STATE", "METHOD", "UNTIL", "COVERS"], ...rows]), ...warnings] };
}

export async function removeSite(client: Doorknock, typed: string): Promise<Reply> {
  const site = await findSite(client, typed);
  await client.sites.delete(site.id);
  return { json: site, lines: [`Removed ${site.host}.`] };
}

async function findSite(client: Doorknock, text: string): Promise<SiteView> {
  const typed = readTypedHost(text);
  if ("fault" in typed) throw new Error(typed.fault);
  const site = (await client.sites.list().all()).find(({ host }) => host === typed.host);
  if (!site) throw new Error(`${typed.host} is not one of your sites. To claim it: doorknock sites add ${typed.host}`);
  return site;
}

function describeProof({ host, method, covers }: SiteView): string[] {
  return [
    `${host} is proven, by ${method}. The proof covers ${describeScopes(covers)}.`,
    "Leave the token in place: it is looked for again.",
  ];
}

function describeByMethod(texts: Partial<Record<ProofMethod, string>>): string[] {
  return table(Object.entries(texts)).map((line) => `  ${line}`);
}
