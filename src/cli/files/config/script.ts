/** Reads the literal values in a JavaScript or TypeScript config, without running it. */

import jsTokens, { type Token } from "js-tokens";
import { type Fields, fieldsOf } from "./fields.ts";

/** Stands for a value that only running the code would tell. */
export const COMPUTED = Symbol("computed");

const CLOSERS: Record<string, string> = { "(": ")", "[": "]", "{": "}" };
const BLANK = /Comment|WhiteSpace|LineTerminator/;
const MOST_DEPTH = 100;

/** Every object literal in the script, outer ones first. A constant stands for its value, and a call for its argument. */
export function objectsIn(script: string): Fields[] {
  return new ScriptReader(script).read();
}

class ScriptReader {
  private readonly tokens: Token[];
  private readonly constants = new Map<string, unknown>();
  private readonly objects: Fields[] = [];
  private at = 0;
  private depth = 0;

  constructor(script: string) {
    this.tokens = [...jsTokens(script)].filter(({ type }) => !BLANK.test(type));
  }

  read(): Fields[] {
    while (this.at < this.tokens.length) this.skipOne();
    return this.objects;
  }

  /** Passes over a token or a bracketed group, and notes the constants and objects in it. */
  private skipOne(): void {
    const token = this.peek();
    if (/^(const|let|var)$/.test(token)) {
      const name = this.peek(1);
      this.at++;
      if (CLOSERS[name]) return;
      while (!["=", ";", "of", "in", ""].includes(this.peek())) this.at++;
      if (this.take("=")) this.constants.set(name, this.value());
    } else if (CLOSERS[token]) this.operand();
    else this.at++;
  }

  private value(): unknown {
    let value = this.operand();
    for (;;) {
      if (this.take("+")) value = concatenated(value, this.operand());
      else if (this.take("||") || this.take("??")) {
        const fallback = this.operand();
        if (value === COMPUTED) value = fallback;
      } else if (this.take("?")) {
        // Usually a choice between a preview and the real site. Both are kept.
        const chosen = this.value();
        this.take(":");
        const other = this.value();
        value = chosen === other ? chosen : { either: [chosen, other] };
      } else if (/^([=!]==?|&&|[<>]=?)$/.test(this.peek())) {
        const isAnd = this.tokens[this.at++]?.value === "&&";
        const right = this.operand();
        value = isAnd ? right : COMPUTED;
      } else return value;
    }
  }

  private operand(): unknown {
    const token = this.tokens[this.at];
    if (!token || [",", ")", "]", "}"].includes(token.value)) return COMPUTED;
    this.at++;
    if (this.depth > MOST_DEPTH) return COMPUTED;
    this.depth++;
    let value = this.primary(token);
    for (;;) {
      if (this.take(".") || this.take("?.")) value = fieldsOf(value)[this.tokens[this.at++]?.value ?? ""] ?? COMPUTED;
      else if (this.take("(")) value = this.list(")").findLast((argument) => argument !== COMPUTED) ?? COMPUTED;
      else break;
    }
    this.depth--;
    return value;
  }

  private primary({ type, value: text }: Token): unknown {
    if (type === "StringLiteral" || type === "NoSubstitutionTemplate") return text.slice(1, -1).replace(/\\(.)/g, "$1");
    if (type === "TemplateHead") return this.template(text.slice(1, -2));
    if (text === "true" || text === "false") return text === "true";
    if (text === "{") return this.object();
    if (text === "[") return this.list("]");
    if (text === "(") return this.list(")")[0] ?? COMPUTED;
    if (text === "await" || text === "new") return this.operand();
    if (text === "!") this.operand();
    return this.constants.get(text) ?? COMPUTED;
  }

  private template(head: string): unknown {
    const start = concatenated(head, this.value());
    while (this.at < this.tokens.length && !/^Template(Middle|Tail)$/.test(this.tokens[this.at]?.type ?? ""))
      this.skipOne();
    const { type, value = "" } = this.tokens[this.at++] ?? {};
    return concatenated(start, type === "TemplateMiddle" ? this.template(value.slice(1, -2)) : value.slice(1, -1));
  }

  private list(closer: string): unknown[] {
    const items: unknown[] = [];
    while (this.at < this.tokens.length && !this.take(closer)) {
      if (this.take("...")) items.push(...[this.value()].flat());
      else items.push(this.value());
      this.skipRestOfItem(closer);
    }
    return items;
  }

  private object(): Fields {
    const fields: Fields = Object.create(null);
    this.objects.push(fields);
    while (this.at < this.tokens.length && !this.take("}")) {
      const key = this.peek().replace(/^["']|["']$/g, "");
      if (this.take("...")) Object.assign(fields, fieldsOf(this.value()));
      else if (this.peek(1) === ":") {
        this.at += 2;
        fields[key] = this.value();
        if (this.peek() === "=>") fields[key] = COMPUTED;
      } else fields[key] = this.constants.get(key) ?? COMPUTED;
      this.skipRestOfItem("}");
    }
    return fields;
  }

  private skipRestOfItem(closer: string): void {
    while (this.at < this.tokens.length && this.peek() !== closer && !this.take(",")) this.skipOne();
  }

  private peek(ahead = 0): string {
    return this.tokens[this.at + ahead]?.value ?? "";
  }

  private take(text: string): boolean {
    const isThere = this.peek() === text;
    if (isThere) this.at++;
    return isThere;
  }
}

function concatenated(left: unknown, right: unknown): unknown {
  return typeof left === "string" && typeof right === "string" ? left + right : COMPUTED;
}

/** The values that a setting may have: both sides of each `a ? b : c`. */
export function choicesOf(value: unknown): unknown[] {
  const { either } = fieldsOf(value);
  return Array.isArray(either) ? either.flatMap(choicesOf) : [value];
}
