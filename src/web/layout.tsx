import { raw } from "hono/html";
import type { Child } from "hono/jsx";
import type { JSX } from "hono/jsx/jsx-runtime";
import baseStyles from "./assets/base.css";
import componentStyles from "./assets/components.css";
import icon from "./assets/icon.svg";
import type { Asset } from "./assets.ts";

export const BASE_STYLES: Asset = { path: "/assets/base.css", text: baseStyles + componentStyles };
export const ICON: Asset = { path: "/assets/icon.svg", text: icon };

const SECTIONS = { "/": "Free check", "/docs": "API", "/bot": "Site owners" };

export interface LayoutProps {
  /** Without the product's name, which is added. */
  title: string;
  /** For search engines. A page that has none is not indexed. */
  description?: string;
  /** The menu entry that the page belongs to. */
  section?: keyof typeof SECTIONS;
  /** Further stylesheets. Serve each with `serveAssets`. */
  styles?: Asset[];
  head?: Child;
  children: Child;
}

export function Layout({ title, description, section, styles = [], head, children }: LayoutProps): JSX.Element {
  return (
    <>
      {raw("<!doctype html>")}
      <html lang="en">
        <head>
          <meta charset="utf-8" />
          <meta name="viewport" content="width=device-width, initial-scale=1" />
          <meta name="color-scheme" content="light dark" />
          <title>{title} · Doorknock</title>
          {description ? <meta name="description" content={description} /> : <meta name="robots" content="noindex" />}
          <link rel="icon" href={ICON.path} type="image/svg+xml" />
          {[BASE_STYLES, ...styles].map(({ path }) => (
            <link rel="stylesheet" href={path} />
          ))}
          {head}
        </head>
        <body>
          <a class="skip" href="#main">
            Skip to the content
          </a>
          <header class="masthead">
            <a class="brand" href="/">
              <img src={ICON.path} alt="" width="28" height="28" />
              Doorknock
            </a>
            <nav aria-label="Main">
              {Object.entries(SECTIONS).map(([path, name]) => (
                <a href={path} aria-current={path === section ? "page" : undefined}>
                  {name}
                </a>
              ))}
            </nav>
          </header>
          <main id="main">{children}</main>
          <footer class="colophon">
            <p>Doorknock finds dead links, and knocks politely.</p>
            <nav aria-label="For site owners">
              <a href="/bot">About our requests</a>
              <a href="/abuse">Stop requests to your site</a>
            </nav>
          </footer>
        </body>
      </html>
    </>
  );
}
