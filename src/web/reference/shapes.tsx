import type { Child } from "hono/jsx";
import type { JSX } from "hono/jsx/jsx-runtime";
import { Prose } from "../prose.tsx";

/** The part of JSON Schema that the reference shows. */
export interface Schema {
  $ref?: string;
  type?: string | string[];
  format?: string;
  description?: string;
  enum?: unknown[];
  default?: unknown;
  example?: unknown;
  minimum?: number;
  maximum?: number;
  items?: Schema;
  properties?: Record<string, Schema>;
  required?: string[];
  anyOf?: Schema[];
  oneOf?: Schema[];
  allOf?: Schema[];
}

export interface Field {
  name: string;
  schema: Schema;
  note?: string;
}

/** A schema's type, with a link for each named shape, and then its fields. */
export function Shape({ schema, isInput = false }: { schema: Schema; isInput?: boolean }): JSX.Element {
  return (
    <>
      {!schema.properties && <p>{typeOf(schema)}</p>}
      <Fields fields={fieldsOf(schema, "").map((field) => ({ ...field, note: isInput ? field.note : undefined }))} />
    </>
  );
}

export function Fields({ fields }: { fields: Field[] }): JSX.Element | null {
  if (fields.length === 0) return null;
  return (
    <table>
      <tbody>
        {fields.map(({ name, schema, note }) => (
          <tr>
            <th scope="row">
              <code>{name}</code> {note && <small>{note}</small>}
            </th>
            <td>
              <div class="muted">{typeOf(schema)}</div> <Prose text={schema.description} />
              {schema.default !== undefined && <Prose text={` Default: \`${JSON.stringify(schema.default)}\`.`} />}
            </td>
          </tr>
        ))}
      </tbody>
    </table>
  );
}

/** Nested fields follow their parent, under names such as `sources[].line`. */
function fieldsOf(schema: Schema, parent: string): Field[] {
  if (schema.items) return fieldsOf(schema.items, `${parent}[]`);
  const own = Object.entries(schema.properties ?? {}).flatMap(([key, property]) => {
    const name = parent === "" ? key : `${parent}.${key}`;
    const note = schema.required?.includes(key) ? "required" : undefined;
    return [{ name, schema: property, note }, ...fieldsOf(property, name)];
  });
  const parts = schema.anyOf ?? schema.oneOf ?? schema.allOf ?? [];
  return [...own, ...parts.flatMap((part) => fieldsOf(part, parent))];
}

export function typeOf(schema: Schema): Child {
  const { $ref, items, anyOf, oneOf, allOf, type = "any", format, minimum, maximum } = schema;
  const name = $ref?.split("/").at(-1);
  if (name) return <a href={`#shape-${name}`}>{name}</a>;
  if (schema.enum) return joined(schema.enum.map(Literal), " | ");
  const parts = anyOf ?? oneOf ?? allOf;
  if (parts) return joined(parts.map(typeOf), allOf ? " and " : " or ");
  const types = [type].flat().map((one): Child => {
    if (one === "array" && items) return ["list of ", typeOf(items)];
    if (one === "integer" && minimum !== undefined && maximum !== undefined) return `${minimum} to ${maximum}`;
    return one === "string" && format ? format : one;
  });
  return joined(types, " or ");
}

function Literal(value: unknown): JSX.Element {
  return <code>{String(value)}</code>;
}

function joined(parts: Child[], separator: string): Child {
  return parts.map((part, index) => [index > 0 && separator, part]);
}
