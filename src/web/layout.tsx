import { raw } from "hono/html";
import type { Child } from "hono/jsx";
import type { JSX } from "hono/jsx/jsx-runtime";
import baseStyles from "./assets/base.css";
import componentStyles from "./assets/components.css";
import formStyles from "./assets/forms.css";
import icon from "./assets/icon.svg";
import morph from "./assets/morph.asset.js";
import type { Asset } from "./assets.ts";

export const BASE_STYLES: Asset = { path: "/assets/base.css", text: baseStyles + componentStyles + formStyles };
export const ICON: Asset = { path: "/assets/icon.svg", text: icon };
/** Other scripts import it by this name. */
export const MORPH_SCRIPT: Asset = { path: "/assets/morph.asset.js", text: morph };

const SECTIONS = { "/": "Free check", "/docs": "API", "/bot": "Site owners", "/signin": "Sign in" };

export interface DocumentProps {
  title: string;
  /** For search engines. A page that has none is not indexed. */
  description?: string;
  /** Further stylesheets. Serve each with `serveAssets`. */
  styles?: Asset[];
  head?: Child;
  children: Child;
}

export interface LayoutProps extends DocumentProps {
  /** The menu entry that the page belongs to. */
  section?: keyof typeof SECTIONS;
}

/** A page with nothing of ours in its body. */
export function Document({ title, description, styles = [], head, children }: DocumentProps): JSX.Element {
  return (
    <>
      {raw("<!doctype html>")}
      <html lang="en">
        <head>
          <meta charset="utf-8" />
          <meta name="viewport" content="width=device-width, initial-scale=1" />
          <meta name="color-scheme" content="light dark" />
          <title>{title}</title>
          {description ? <meta name="description" content={description} /> : <meta name="robots" content="noindex" />}
          <link rel="icon" href={ICON.path} type="image/svg+xml" />
          {[BASE_STYLES, ...styles].map(({ path }) => (
            <link rel="stylesheet" href={path} />
          ))}
          {head}
        </head>
        <body>{children}</body>
      </html>
    </>
  );
}

/** A public page. */
export function Layout({ section, ...page }: LayoutProps): JSX.Element {
  return <Frame {...page} home="/" menu={<Menu name="Main" entries={SECTIONS} current={section} />} />;
}

/** What the public pages and the app have around them. The product's name is added to the title. */
export function Frame({ home, menu, children, ...page }: DocumentProps & { home: string; menu: Child }): JSX.Element {
  return (
    <Document {...page} title={`${page.title} · Doorknock`}>
      <a class="skip" href="#main">
        Skip to the content
      </a>
      <header class="masthead">
        <a class="brand" href={home}>
          <img src={ICON.path} alt="" width="28" height="28" />
          Doorknock
        </a>
        {menu}
      </header>
      <main id="main">{children}</main>
      <footer class="colophon">
        <p>Doorknock finds dead links, and knocks politely.</p>
        <nav aria-label="About Doorknock">
          <a href="/privacy">Privacy</a>
          <a href="/bot">About our requests</a>
          <a href="/abuse">Stop requests to your site</a>
        </nav>
      </footer>
    </Document>
  );
}

interface MenuProps {
  name: string;
  /** By path. */
  entries: Record<string, Child>;
  current?: string;
  class?: string;
}

export function Menu({ name, entries, current, ...rest }: MenuProps): JSX.Element {
  return (
    <nav aria-label={name} {...rest}>
      {Object.entries(entries).map(([path, label]) => (
        <a href={path} aria-current={path === current ? "page" : undefined}>
          {label}
        </a>
      ))}
    </nav>
  );
}
