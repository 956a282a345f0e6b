// Writes the JSON Schemas of our own API as TypeScript. The usual generators need the compiler API that TypeScript 7 lacks.

export interface Schema {
  $ref?: string;
  type?: string | string[];
  description?: string;
  default?: unknown;
  enum?: unknown[];
  items?: Schema;
  properties?: Record<string, Schema>;
  additionalProperties?: Schema | boolean;
  required?: string[];
  anyOf?: Schema[];
  oneOf?: Schema[];
  allOf?: Schema[];
}

export function comment(...parts: (string | false | undefined)[]): string {
  const text = parts.filter(Boolean).join(" ").replaceAll("*/", "*\\/");
  return text === "" ? "" : `/** ${text} */\n`;
}

/** The lists of an input are read-only, so that a caller can pass constants. */
export function toType(schema: Schema, isInput = false): string {
  const { $ref, anyOf, oneOf, allOf, type = "unknown" } = schema;
  const join = (parts: Schema[], operator: string): string =>
    `(${parts.map((part) => toType(part, isInput)).join(operator)})`;
  if ($ref) return $ref.slice($ref.lastIndexOf("/") + 1);
  if (allOf) return join(allOf, " & ");
  if (anyOf ?? oneOf) return join(anyOf ?? oneOf ?? [], " | ");
  if (schema.enum) {
    const values = new Set([...schema.enum, ...(type.includes("null") ? [null] : [])]);
    return [...values].map((value) => JSON.stringify(value)).join(" | ");
  }
  const names = [type].flat().map((one) => {
    if (one === "array") return `${isInput ? "ReadonlyArray" : "Array"}<${toType(schema.items ?? {}, isInput)}>`;
    if (one === "object") return toObjectType(schema, isInput);
    return one === "integer" ? "number" : one;
  });
  return names.join(" | ");
}

function toObjectType({ properties = {}, additionalProperties, required = [] }: Schema, isInput: boolean): string {
  const fields = Object.entries(properties).map(([name, field]) => {
    const note = comment(field.description, "default" in field && `Default: \`${JSON.stringify(field.default)}\`.`);
    return `${note}${JSON.stringify(name)}${required.includes(name) ? "" : "?"}: ${toType(field, isInput)};\n`;
  });
  if (fields.length > 0) return `{\n${fields.join("")}}`;
  return `Record<string, ${typeof additionalProperties === "object" ? toType(additionalProperties, isInput) : "never"}>`;
}
