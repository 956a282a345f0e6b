import { parseHTML } from "linkedom";

export interface DeadPageSign {
  reason: "error-page" | "parked";
  evidence: string;
}

/** The sign that an HTML page which answered 2xx is a "not found" page or a parked domain, or null. */
export function findDeadPageSign(head: string, _url: string): DeadPageSign | null {
  if (!/not found|nicht gefunden|for sale/i.test(head)) return null;
  const heading = parseHTML(head).document.querySelector("h1")?.textContent?.trim().toLowerCase();
  if (heading === "page not found" || heading === "seite nicht gefunden") {
    return { reason: "error-page", evidence: `The main heading says "${heading}".` };
  }
  if (heading === "this domain is for sale") {
    return { reason: "parked", evidence: `The main heading says "${heading}".` };
  }
  return null;
}
