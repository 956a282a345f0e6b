/**
 * Cloudflare's error follows `Accept`. It is a line of text, or a page that names the code in an element of its own
 * or in its heading, as `<span>Error</span><span>1016</span>`.
 */
const SPELLINGS = [
  /^error code: (1\d{3})\b/,
  /\bcf-error-code\b[^>]{0,200}>\s*(1\d{3})\s*</,
  /\bdata-translate="error">[^<]{0,40}<\/span>\s*<span[^>]{0,200}>\s*(1\d{3})\s*</,
];

/** Cloudflare's own error code, when its edge answered in the site's place. */
export function findEdgeCode(status: number, bodyStart: string): number | null {
  if (status !== 403 && status !== 530) return null;
  const [code] = SPELLINGS.flatMap((spelling) => spelling.exec(bodyStart)?.[1] ?? []);
  return code ? Number(code) : null;
}
