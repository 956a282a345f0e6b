/** Forms whose posts `submit` handles. One that was refused comes back as it was typed, with its faults marked. */

import { type Child, createContext, useContext } from "hono/jsx";
import type { JSX } from "hono/jsx/jsx-runtime";
import { useRequestContext } from "hono/jsx-renderer";
import { randomId } from "../../platform/ids.ts";
import { Fault, inputFor } from "../field.tsx";
import { faultOf } from "../forms.ts";
import { ONCE_FIELD } from "./once.ts";
import { type Refusal, takeDone } from "./submit.ts";

/** The refusal of the form around, if it is the one that was posted. */
const FormRefusal = createContext<Refusal | undefined>(undefined);
/** Fields that every form within carries. */
export const HiddenFields = createContext<Record<string, string>>({});

type Attributes = Record<string, unknown>;

export function useRefusalOf(action: string): Refusal | undefined {
  const c = useRequestContext();
  return c.req.path === action.split("?")[0] ? c.var.refusal : undefined;
}

export function Form({ action, children, ...rest }: { action: string; children: Child } & Attributes): JSX.Element {
  const hidden = { ...useContext(HiddenFields), [ONCE_FIELD]: randomId(ONCE_FIELD) };
  return (
    <form method="post" action={action} {...rest}>
      {Object.entries(hidden).map(([name, value]) => (
        <input type="hidden" name={name} value={value} />
      ))}
      <FormRefusal.Provider value={useRefusalOf(action)}>{children}</FormRefusal.Provider>
    </form>
  );
}

/** A form that is one button. `about` tells it from its like, for a screen reader. */
export function Action(props: { to: string; look?: string; about?: string; children: Child }): JSX.Element {
  const { to, look = "quiet", about, children } = props;
  return (
    <Form action={to} class="action">
      <button class={`button ${look}`} type="submit">
        {children}
        {about && <span class="visually-hidden"> {about}</span>}
      </button>
    </Form>
  );
}

interface FieldProps extends Attributes {
  name: string;
  label: string;
  hint?: Child;
  value?: string | number | null;
  /** Makes it a text area. */
  rows?: number;
  /** The label of a submit button beside it. */
  button?: string;
}

export function Field({ name, label, hint, value, rows, button, ...attributes }: FieldProps): JSX.Element {
  const refusal = useContext(FormRefusal);
  const fault = faultOf(name, refusal?.problem);
  const typed = refusal?.typed[name];
  const shown = typeof typed === "string" ? typed : (value ?? undefined);
  const input = { ...attributes, ...inputFor(name, fault) };
  return (
    <div class="field">
      <label for={name}>{label}</label>
      <p id={`${name}-hint`}>{hint}</p>
      <Fault name={name} fault={fault} />
      <div class="control">
        {rows ? (
          <textarea {...input} rows={rows}>
            {shown}
          </textarea>
        ) : (
          <input {...input} value={shown} />
        )}
        {button && <Submit>{button}</Submit>}
      </div>
    </div>
  );
}

export interface Choice {
  value: string;
  label: Child;
  hint?: Child;
}

interface ChoicesProps {
  name: string;
  legend: string;
  type: "radio" | "checkbox";
  choices: Choice[];
  chosen: readonly string[];
}

export function Choices({ name, legend, type, choices, chosen }: ChoicesProps): JSX.Element {
  const refusal = useContext(FormRefusal);
  const checked: readonly unknown[] = refusal ? [refusal.typed[name]].flat() : chosen;
  return (
    <fieldset class={`choices for-${name}`}>
      <legend>{legend}</legend>
      <Fault name={name} fault={faultOf(name, refusal?.problem)} />
      <div>
        {choices.map(({ value, label, hint }) => (
          <label>
            <input type={type} name={name} value={value} checked={checked.includes(value)} />
            <span>
              <strong>{label}</strong> {hint}
            </span>
          </label>
        ))}
      </div>
    </fieldset>
  );
}

export function Submit({ look = "", children }: { look?: string; children: Child }): JSX.Element {
  return (
    <button class={`button ${look}`} type="submit">
      {children}
    </button>
  );
}

/** What the last post did, or why it was refused. The styles hide a refusal that a field shows itself. */
export function Told(): JSX.Element {
  const c = useRequestContext();
  const [problem, message] = [c.var.refusal?.problem, takeDone(c)];
  const cause = problem?.extras.errors?.map((error) => error.message).join(" ") ?? problem?.message;
  return (
    <div id="told" role="status" tabindex={-1}>
      {problem ? <p class="notice broken">{cause}</p> : message && <p class="notice ok">{message}</p>}
    </div>
  );
}
