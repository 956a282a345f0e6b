import { type Case, lines } from "./case.ts";

export const VITEPRESS: Case[] = [
  {
    name: "ids, rewrites and includes",
    generator: "VitePress",
    target: "docs",
    base: "/tides/",
    files: {
      "docs/.vitepress/config.mts": `const nav: { text: string; base: string }[] = [{ text: "A", base: "/no/" }];
        export default { base: "/tides/", srcDir: "src", ignoreDeadLinks: true, srcExclude: ["**/parts/*"],
          rewrites: { "en/:rest*": ":rest*" } };`,
      "docs/src/public/boat.svg": "<svg/>",
      "docs/src/parts/shared.md": "## Shared\n\n[live 20](#home)\n",
      "docs/src/en/guide/index.md":
        "# Guide\n\n[live 21](./moor) [live 22](../index.md#home) [dead 20](../en/guide/moor)\n",
      "docs/src/en/guide/moor.md": "# Moor\n",
      "docs/src/index.md": lines(
        ...[
          "# Home",
          "## tide.max_height",
          "## 3 knots",
          '## berth <Badge text="new" />',
          "## Café :tada:",
          "## Home",
          "## Own {#mine}",
        ],
        "<!--@include: ./parts/shared.md-->",
        "[live 1](#tide-max-height) [live 2](#_3-knots) [live 3](#berth) [live 4](#cafe) [live 5](#home-1) [live 6](#mine)",
        "[live 7](#shared) [live 8](/boat.svg) [live 9](/guide/) [live 10](guide/moor.md) [live 11](/guide/moor.html)",
        '[dead 1](#own) [dead 2](/guide/moor/) [dead 3](/parts/shared) [dead 4](/tides/guide/) <a href="/guide/">dead 5</a>',
        "::: tip\n[dead 6](/gone)\n:::",
      ),
    },
  },
];
