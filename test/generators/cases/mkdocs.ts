import { type Case, lines } from "./case.ts";

export const MKDOCS: Case[] = [
  {
    name: "ids and blocks",
    generator: "MkDocs",
    target: "docs",
    files: {
      "mkdocs.yml":
        "site_name: T\nmarkdown_extensions: [attr_list, admonition, def_list, footnotes, md_in_html, pymdownx.details, pymdownx.snippets, pymdownx.superfences]\n",
      "NOTES.md": "## Shared\n",
      "docs/b c.md": "# B\n",
      "docs/index.md": lines(
        ...[
          "# Home",
          "## Tides & `high_water`",
          "## Café",
          "## Notes",
          "## Notes",
          "## 潮",
          "##Tight",
          "## Own { #mine }",
        ],
        ...["A span[^n].\n{: #para }", "[^n]: Note.", '--8<-- "NOTES.md"'],
        "[live 1](#tides-high_water) [live 2](#cafe) [live 3](#notes_1) [live 4](#_1) [live 5](#tight) [live 6](#mine)",
        "[live 7](#para) [live 8](#fn:n) [live 9](#shared) [live 10](b c.md) [dead 1](#own) [dead 2](#notes-1) [dead 3](#café)",
        '??? note "Title"\n\n    !!! tip\n        [dead 4](gone.md)\n\n    ```\n    [sample](gone.md)\n    ```',
        "<div markdown>\n[dead 5](gone.md)\n</div>",
        "Term\n:   Text.\n\n    [dead 6](gone.md)",
        "Code:\n\n    [sample](gone.md)",
        "[live 11][next]\n[next]: #notes",
      ),
    },
  },
  {
    name: "routes",
    generator: "MkDocs",
    target: "pages",
    base: "/tides/",
    files: {
      "base.yml": "docs_dir: pages\nexclude_docs: |\n  drafts/\n",
      "mkdocs.yml":
        "INHERIT: base.yml\nsite_name: !ENV [NAME, T]\nsite_url: https://tides.test/tides/\nmarkdown_extensions:\n  - toc:\n      slugify: !!python/object/apply:pymdownx.slugs.slugify {kwds: {case: lower}}\n",
      "README.md": "# Not published\n",
      "pages/index.md": "# Home\n",
      "pages/drafts/plan.md": "# Plan\n",
      "pages/guide/README.md": "# Café & tea\n",
      "pages/guide/map.png": "",
      "pages/guide/moor.md": lines(
        "[live 1](README.md#café--tea) [live 2](../) [live 3](map.png) [live 4](/tides/guide/) [live 5](README.md/#café--tea)",
        '[live 6](https://tides.test/tides/guide/moor/) <a href="../map.png">live 7</a> <a href="map.png">dead 1</a>',
        '[dead 2](../../README.md) [dead 3](../drafts/plan.md) [dead 4](/guide/) [dead 5](Moor.md) <a href="README.md">dead 6</a>',
        "[dead 7](https://tides.test/tides/gone/) [dead 8](../moor.html) [dead 9](/guide/gone/)",
      ),
    },
  },
];
