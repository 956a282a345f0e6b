import { eq } from "drizzle-orm";
import { orm, type Statement } from "./sql.ts";
import { bookmarks } from "./tables.ts";

/** Empty before the job's first run. */
export async function readBookmark(db: D1Database, job: string): Promise<string> {
  const bookmark = await orm(db).select().from(bookmarks).where(eq(bookmarks.job, job)).get();
  return bookmark?.position ?? "";
}

/** For the batch that does the job's work up to `position`. */
export function setBookmark(db: D1Database, job: string, position: string): Statement {
  return orm(db)
    .insert(bookmarks)
    .values({ job, position })
    .onConflictDoUpdate({ target: bookmarks.job, set: { position } });
}
