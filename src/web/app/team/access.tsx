/** Choosing what somebody may do in the team. */

import type { JSX } from "hono/jsx/jsx-runtime";
import { z } from "zod";
import { word } from "../../../api/fields.ts";
import { MONITOR_LIMITS } from "../../../contract/monitors.ts";
import { invalidField } from "../../../contract/problem.ts";
import { listMonitors, type Monitor } from "../../../monitors/monitor.ts";
import { type Access, ROLES, type Role } from "../../../teams/roles.ts";
import { Choices } from "../../posts/form.tsx";
import { ticked } from "../../posts/submit.ts";
import type { AppContext } from "../viewer.ts";

export const ROLE_WORDING: Record<Role, { label: string; hint: string }> = {
  owner: { label: "Owner", hint: "Also manages people, and can export or delete the team." },
  member: { label: "Member", hint: "Works on all sites, checks, webhooks and keys." },
  guest: { label: "Guest", hint: "Reads only the chosen sites, and changes nothing." },
};

export const AccessForm = z.object({ role: word(ROLES), sites: ticked(z.string()) });

export function listTeamSites(c: AppContext): Promise<Monitor[]> {
  return listMonitors(c.env, c.var.team.id, { limit: MONITOR_LIMITS.monitorsPerAccount });
}

export async function toAccess(c: AppContext, { role, sites }: z.output<typeof AccessForm>): Promise<Access> {
  if (role !== "guest") return { role, monitorIds: [] };
  const monitorIds = (await listTeamSites(c)).map(({ id }) => id).filter((id) => sites.includes(id));
  if (monitorIds.length === 0) throw invalidField("sites", "Choose at least one site for a guest to see.");
  return { role, monitorIds };
}

export function AccessFields({ access, sites }: { access: Access; sites: Monitor[] }): JSX.Element {
  return (
    <>
      <Choices
        name="role"
        legend="Role"
        type="radio"
        choices={ROLES.map((value) => ({ value, ...ROLE_WORDING[value] }))}
        chosen={[access.role]}
      />
      <Choices
        name="sites"
        legend={sites.length > 0 ? "Sites that the guest sees" : "Add a site first, for the guest to see"}
        type="checkbox"
        choices={sites.map(({ id, name }) => ({ value: id, label: name }))}
        chosen={access.monitorIds}
      />
    </>
  );
}

export function describeAccess({ role, monitorIds }: Access, sites: Monitor[]): string {
  const { label } = ROLE_WORDING[role];
  const names = sites.filter(({ id }) => monitorIds.includes(id)).map(({ name }) => name);
  return role === "guest" ? `${label}: ${names.join(", ") || "no site"}` : label;
}
