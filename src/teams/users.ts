import { eq } from "drizzle-orm";
import { TypedMailAddress } from "../mail/address.ts";
import { randomId } from "../platform/ids.ts";
import { orm } from "../platform/sql.ts";
import { users } from "./tables.ts";

export type User = Pick<typeof users.$inferSelect, "id" | "email">;

/** One person types their address with a capital one day, and without the next. */
export const UserAddress = TypedMailAddress.toLowerCase();

export function findUser(db: D1Database, email: string): Promise<User | undefined> {
  return orm(db).select().from(users).where(eq(users.email, email)).get();
}

/** An address that has a user already keeps it. */
export function addUser(db: D1Database, email: string): Promise<User> {
  return orm(db)
    .insert(users)
    .values({ id: randomId("usr"), email, createdAt: Date.now() })
    .onConflictDoUpdate({ target: users.email, set: { email } })
    .returning()
    .get();
}
