/** What a wall is recognised by. `bodyStart` is empty when the body was not read. */
export interface WallReply {
  status: number;
  headers: Headers;
  bodyStart: string;
}

/** One way a wall shows itself. Every condition that a row gives must hold. */
interface Wall {
  name: string;
  statuses?: number[];
  header?: [name: string, value: RegExp];
  /** Match markup, not bare words: a page that writes about a wall has its `<` escaped. */
  body?: RegExp;
  /** For a sign that ordinary pages carry too, such as a sensor script: the page must show next to no text. */
  isBare?: true;
}

const ANY = /^/;
const REFUSALS = [401, 403, 405, 406, 429, 503];

const WALLS: Wall[] = [
  { name: "Cloudflare", header: ["cf-mitigated", /challenge/i] },
  { name: "Cloudflare", statuses: REFUSALS, body: /window\._cf_chl_opt|cf-browser-verification|name="jschl[_-]/ },
  { name: "Cloudflare", statuses: REFUSALS, body: /<title>Attention Required! \| Cloudflare</ },
  // The 10xx codes that mean a firewall rule. The others, such as 1000 and 1014, are faults that readers meet too.
  { name: "Cloudflare", statuses: [403], body: /(?:^error code: |cf-error-code">|errorCode: )10(?:0[5-9]|1[02]|20)\b/ },
  { name: "AWS WAF", header: ["x-amzn-waf-action", /challenge|captcha/i] },
  { name: "Vercel", header: ["x-vercel-mitigated", ANY], statuses: [403, 429] },
  { name: "DataDome", header: ["x-dd-b", ANY], statuses: REFUSALS },
  { name: "DataDome", body: /captcha-delivery\.com/, statuses: REFUSALS },
  { name: "Akamai", header: ["server", /^AkamaiGHost/i], statuses: [403] },
  { name: "Imperva", body: /<iframe [^<>]{0,200}src="\/_Incapsula_Resource/, isBare: true },
  { name: "Anubis", body: /<script [^<>]{0,200}\bid=["']?anubis_challenge\b/ },
  { name: "LinkedIn", statuses: [999] },
];

/** The name of the bot wall that sent this reply in place of the page, or null. */
export function findWall(reply: WallReply): string | null {
  return WALLS.find((wall) => matches(wall, reply))?.name ?? null;
}

function matches(wall: Wall, { status, headers, bodyStart }: WallReply): boolean {
  if (wall.statuses && !wall.statuses.includes(status)) return false;
  if (wall.header) {
    const value = headers.get(wall.header[0]);
    if (value === null || !wall.header[1].test(value)) return false;
  }
  if (wall.isBare && bodyStart.length > 4096) return false;
  return wall.body?.test(bodyStart) ?? true;
}
