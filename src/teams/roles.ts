/** Each may do all that the ones after it may. */
export const ROLES = ["owner", "member", "guest"] as const;
export type Role = (typeof ROLES)[number];

/** What somebody may do in a team. */
export interface Access {
  role: Role;
  /** All that a guest may read. Empty for the other roles, which see everything. */
  monitorIds: string[];
}

export function hasRole({ role }: Access, least: Role): boolean {
  return ROLES.indexOf(role) <= ROLES.indexOf(least);
}

export function mayRead(access: Access, monitorId: string): boolean {
  return hasRole(access, "member") || access.monitorIds.includes(monitorId);
}
