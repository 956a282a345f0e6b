import { WorkerEntrypoint } from "cloudflare:workers";

interface CaretakerEnv {
  DB: D1Database;
  NETWORK: Fetcher;
  LOOPBACK: Fetcher;
  OWN_HEADERS: [name: string, value: string][];
  MIGRATIONS: { name: string; sql: string }[];
  SERVICE: { scheduled(options: { cron: string; scheduledTime: Date }): Promise<{ outcome: string }> };
}

/**
 * Never deployed. In a local run it does what Wrangler and Cloudflare do for a deployment: it applies the
 * migrations and fires the cron trigger. It takes no input, and both are safe to repeat.
 */
export default {
  async fetch(request, env): Promise<Response> {
    if (new URL(request.url).pathname === "/migrate") await migrate(env);
    else await env.SERVICE.scheduled({ cron: "* * * * *", scheduledTime: new Date() });
    return new Response(null, { status: 204 });
  },
} satisfies ExportedHandler<CaretakerEnv>;

/** The service's way out: to public addresses only, or to the one server that stands in for the web. */
export const outbound = {
  fetch: (request, env): Promise<Response> => env.NETWORK.fetch(request),
} satisfies ExportedHandler<CaretakerEnv>;

/** Its way to the user's own server. The user's headers are added here, so the service never holds them. */
export const ownMachine = {
  fetch(request, env): Promise<Response> {
    const headers = new Headers(request.headers);
    for (const [name, value] of new Headers(env.OWN_HEADERS)) headers.set(name, value);
    return env.LOOPBACK.fetch(request, { headers });
  },
} satisfies ExportedHandler<CaretakerEnv>;

/** Stands in for the mail service, so that the terminal can show what would have been sent. */
export class Mailer extends WorkerEntrypoint {
  send({ to, subject, text }: { to: string; subject: string; text: string }): void {
    console.log(JSON.stringify({ mail: { to, subject, text } }));
  }
}

/** Keeps Wrangler's own record, so that an exported local database can be imported into D1. */
async function migrate({ DB: db, MIGRATIONS }: CaretakerEnv): Promise<void> {
  const [, applied] = await db.batch<{ name: string }>([
    db.prepare(`CREATE TABLE IF NOT EXISTS d1_migrations (
      id INTEGER PRIMARY KEY AUTOINCREMENT, name TEXT UNIQUE, applied_at TIMESTAMP DEFAULT CURRENT_TIMESTAMP NOT NULL)`),
    db.prepare("SELECT name FROM d1_migrations"),
  ]);
  const done = new Set(applied?.results.map((row) => row.name));
  const statements = MIGRATIONS.filter(({ name }) => !done.has(name)).flatMap(({ name, sql }) => [
    db.prepare(sql),
    db.prepare("INSERT INTO d1_migrations (name) VALUES (?)").bind(name),
  ]);
  if (statements.length > 0) await db.batch(statements);
}
