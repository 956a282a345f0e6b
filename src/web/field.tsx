import type { JSX } from "hono/jsx/jsx-runtime";

/** Ties an input to its hint and its fault, for screen readers, and puts the cursor where the fault is. */
export function inputFor(name: string, fault: string | undefined): Record<string, string | boolean> {
  const faulty = { "aria-describedby": `${name}-fault ${name}-hint`, "aria-invalid": "true", autofocus: true };
  return { id: name, name, "aria-describedby": `${name}-hint`, ...(fault && faulty) };
}

/** For a web address. It is no `type="url"`, since that would insist on a scheme. */
export const ADDRESS_INPUT = { inputmode: "url", autocapitalize: "none", spellcheck: false, required: true } as const;

export function Fault({ name, fault }: { name: string; fault: string | undefined }): JSX.Element | null {
  if (fault === undefined) return null;
  return (
    <p class="fault" id={`${name}-fault`}>
      {fault}
    </p>
  );
}
