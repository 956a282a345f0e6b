import { type Case, lines } from "./case.ts";

export const MDBOOK: Case[] = [
  {
    name: "chapters, includes and redirects",
    generator: "mdBook",
    target: "text",
    files: {
      "book.toml": '[book]\nsrc = "text"\n[output.html.redirect]\n"/old.html" = "b/index.html"\n',
      "README.md": "# Outside\n",
      "text/SUMMARY.md": "- [A](a.md)\n- [B](b/README.md)\n- [Later]()\n",
      "text/map.txt": "map",
      "text/b/README.md": "# B\n\n[live 20](../a.html#a) [live 21](../map.txt) [live 22](../index.html)\n",
      "text/parts/part.md": "## Shared\n\n[live 23](b/index.html)\n\n[far]: b/index.html#b\n[lost]: gone.md\n",
      "text/a.md": lines(
        ...[
          "# A",
          "## Tides & `high_water`",
          "## Über -- all",
          "## Own {#mine}",
          "## A",
          "Berth\n: A place.",
          "{{#include parts/part.md}}",
        ],
        "[live 1](#tides--high_water) [live 2](#über--all) [live 3](#mine) [live 4](#a-1) [live 5](#berth) [live 6](#shared)",
        '[live 7](old.html) [live 8](print.html) [live 9][far] <a href="a.md">live 10</a> [live 11](b/index.md)',
        "[dead 1](#own) [dead 2](parts/part.md) [dead 3](../README.md) [dead 4](b/README.md) [dead 5][lost] [dead 6][undefined]",
      ),
    },
  },
];
