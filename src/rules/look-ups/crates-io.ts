/** Rust's package registry: https://crates.io/data-access#api */
import { z } from "zod";
import type { BatchApi } from "./batch-api.ts";

/** The most that one page of the API's results holds. */
const A_REQUEST = 100;

const Reply = z.object({ crates: z.array(z.object({ name: z.string() })) });

export const CRATES_IO: BatchApi = {
  name: "the API of crates.io",

  cover: (link) => (crateOf(link) ? { endpoint: "https://crates.io/api/v1/crates", share: 1 / A_REQUEST } : null),

  ask: (links) => ({
    query: new URLSearchParams([["per_page", String(A_REQUEST)], ...links.map((link) => ["ids[]", crateOf(link)])]),
  }),

  read(reply, links) {
    const crates = Reply.safeParse(reply).data?.crates;
    return crates
      ? links.map((link) => (crates.some(({ name }) => name === crateOf(link)) ? { moves: [] } : null))
      : null;
  },
};

/** Empty for any other page. */
function crateOf({ href }: URL): string {
  return /^https:\/\/crates\.io\/crates\/([\w-]{1,64})\/?$/.exec(href)?.[1] ?? "";
}
