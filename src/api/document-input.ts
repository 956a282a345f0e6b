/** HTML that a caller sends, as a draft to check or a document to watch. It is read for its links and not kept. */

import { z } from "zod";
import { invalidField } from "../contract/problem.ts";
import { withoutFragment } from "../rules/address/address.ts";
import type { FoundLink } from "../rules/extraction/found-link.ts";
import { readDocument } from "../rules/extraction/read-document.ts";
import { LIMITS } from "../rules/limits.ts";
import { PageAddress } from "./check-input.ts";

export const DOCUMENT_FIELDS = {
  url: PageAddress.transform(withoutFragment).describe("Where it is or will be published. Relative links start here."),
  html: z.string().describe("A whole page, or a part of one such as an article's body."),
};

/** Refuses a document that cannot be read whole, since links would be lost unseen. `field` names its HTML. */
export async function findLinksIn({ url, html }: { url: string; html: string }, field: string): Promise<FoundLink[]> {
  // The text is decoded already, whatever a <meta charset> in it says.
  const { links, cutShort } = await readDocument(new Blob([html]).stream(), {
    url,
    contentType: "text/html; charset=utf-8",
  });
  if (cutShort === null) return links;
  const limit = cutShort === "link-count" ? `${LIMITS.links} links` : `${LIMITS.pageBytes / 2 ** 20} MB`;
  throw invalidField(field, `A document has at most ${limit}. Split it.`);
}
