import { parseHTML } from "linkedom";
import { until } from "./client.ts";

type Service = { url: string; mails(): Promise<any[]> };
type Fields = Record<string, string | string[] | File>;

export const OPEN_SIGN_UP = { vars: { SIGNUPS_PER_DAY: 1000 } };
let people = 0;

/** Somebody at a browser without JavaScript: it keeps cookies, follows redirects and posts forms. */
export class Person {
  readonly service: Service;
  readonly email: string;
  readonly cookies = new Map<string, string>();
  readonly #number = ++people;

  constructor(service: Service, email?: string) {
    this.service = service;
    this.email = email ?? `person${this.#number}@people.test`;
  }

  static async signedIn(service: Service, email?: string) {
    const person = new Person(service, email);
    await person.post((await person.askForMail()).path);
    return person;
  }

  /** One request, with no redirect followed. */
  async send(path: string, fields?: Fields, headers: Record<string, string> = {}) {
    const hasFile = Object.values(fields ?? {}).some((value) => value instanceof File);
    const body: any = hasFile ? new FormData() : new URLSearchParams();
    for (const [name, value] of Object.entries(fields ?? {})) for (const one of [value].flat()) body.append(name, one);
    const response = await fetch(new URL(path, this.service.url), {
      redirect: "manual",
      ...(fields && { method: "POST", body }),
      headers: {
        connection: "close",
        // Only ever a header's value, from the range that is set aside for documentation.
        "cf-connecting-ip": `2001:db8:${this.#number}::1`,
        cookie: [...this.cookies].map((cookie) => cookie.join("=")).join("; "),
        ...headers,
      },
    });
    for (const cookie of response.headers.getSetCookie()) {
      const [name = "", value] = cookie.split(/[=;]/);
      if (value) this.cookies.set(name, value);
      else this.cookies.delete(name);
    }
    return response;
  }

  async open(path: string, fields?: Fields) {
    let response = await this.send(path, fields);
    while (response.headers.has("location")) {
      path = response.headers.get("location") as string;
      response = await this.send(path);
    }
    const body = await response.text();
    const { document } = parseHTML(body) as any;
    const textOf = (selector: string) =>
      [...document.querySelectorAll(selector)].map((node) => node.textContent.replace(/\s+/g, " ").trim());
    const attribute = (selector: string, name: string) => document.querySelector(selector)?.getAttribute(name);
    const { status, headers } = response;
    return {
      path,
      status,
      headers,
      body,
      textOf,
      attribute,
      text: textOf("main").join(),
      told: textOf("#told").join(),
    };
  }

  post(path: string, fields: Fields = {}) {
    return this.open(path, fields);
  }

  async mails() {
    return (await this.service.mails()).filter(({ to }) => to === this.email);
  }

  async askForMail(fields: Fields = {}) {
    const signIns = async () => (await this.mails()).filter(({ subject }) => subject.startsWith("Sign in"));
    const { length } = await signIns();
    await this.post("/signin", { email: this.email, ...fields });
    const { text } = await until(async () => (await signIns())[length]);
    return { text, path: /\/signin\/\S+/.exec(text)?.[0] as string, code: /^\d+$/m.exec(text)?.[0] as string };
  }

  async teamId(): Promise<string> {
    return (await this.open("/app/account")).attribute("[name=team]", "value");
  }

  /** Invites somebody new, who signs in and joins. */
  async bringIn(role: string, sites: string[] = [], email?: string) {
    const other = new Person(this.service, email);
    await this.post("/app/team/invitations", { email: other.email, role, sites });
    const welcome = await other.post((await other.askForMail()).path);
    await other.post(welcome.attribute("[action$=accept]", "action"));
    return other;
  }

  async makeKey(name = "for a test"): Promise<string> {
    return (await this.post("/app/keys", { name })).textOf(".secret code")[0];
  }
}
