import { percentDecoded } from "../../rules/verdict/fragments.ts";
import type { LocalReference } from "./formats/scan.ts";
import type { Link } from "./generators/site.ts";

/** What a link says, taken apart. */
export function linkOf(
  { written, names = "address", quote, role }: Pick<LocalReference, "written" | "names" | "quote" | "role">,
  file: string,
  page: string,
): Link {
  const { path, fragment } = names === "address" ? partsOf(written) : { path: written, fragment: "" };
  return { written, path, fragment, names, isHtml: quote !== null, isAsset: role === "asset", file, page };
}

export function partsOf(address: string): Pick<Link, "path" | "fragment"> {
  const [, path = "", fragment = ""] = /^([^?#]*)[^#]*#?(.*)/s.exec(address.trim()) ?? [];
  if (!/[%\\\t\r\n]/.test(address)) return { path, fragment };
  return {
    path: percentDecoded(path.replaceAll("\\", "/").replace(/[\t\r\n]/g, "")),
    fragment: percentDecoded(fragment),
  };
}
