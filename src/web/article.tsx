import type { Child } from "hono/jsx";
import type { JSX } from "hono/jsx/jsx-runtime";
import styles from "./assets/article.css";
import type { Asset } from "./assets.ts";
import { Layout, type LayoutProps } from "./layout.tsx";

export const ARTICLE_STYLES: Asset = { path: "/assets/article.css", text: styles };

export interface Chapter {
  id: string;
  title: string;
  body: Child;
}

interface ArticleProps extends Pick<LayoutProps, "title" | "description" | "section"> {
  eyebrow: string;
  chapters: Chapter[];
  /** What comes before the first chapter. */
  children: Child;
}

/** A long page, with its table of contents. */
export function Article({ eyebrow, chapters, children, ...page }: ArticleProps): JSX.Element {
  return (
    <Layout {...page} styles={[ARTICLE_STYLES]}>
      <div class="article">
        <div>
          <p class="eyebrow">{eyebrow}</p>
          <h1>{page.title}</h1>
          {children}
        </div>
        <nav aria-label="On this page">
          {chapters.map(({ id, title }) => (
            <a href={`#${id}`}>{title}</a>
          ))}
        </nav>
        <div>
          {chapters.map(({ id, title, body }) => (
            <section id={id}>
              <h2>{title}</h2>
              {body}
            </section>
          ))}
        </div>
      </div>
    </Layout>
  );
}
