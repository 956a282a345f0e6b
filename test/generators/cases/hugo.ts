import { type Case, front, lines } from "./case.ts";

const LAYOUT = { "layouts/all.html": "<main>{{ .Content }}</main>" };

export const HUGO: Case[] = [
  {
    name: "routes and ids",
    generator: "Hugo",
    target: "content",
    files: {
      ...LAYOUT,
      "hugo.toml": 'baseURL = "https://tides.test/"\n[permalinks]\nposts = "/:year/:month/:slug/"\n',
      "layouts/_shortcodes/sample.html": "<pre>{{ .Inner }}</pre>",
      "static/chart.txt": "chart",
      "content/posts/first.md": '+++\ntitle = "Hello, Sea"\ndate = 2024-03-05T10:00:00Z\ntags = ["High Water"]\n+++\n',
      "content/Guide/Max Depth.md": `${front("aliases: [/old/, older]")}## Tides & winds\n\n## A -- b\n\n## Own {#mine}\n\n## Own\n`,
      "content/guide/moor/index.md": `${front("slug: mooring")}[live 20](map.txt) [live 21](../max-depth/) [dead 20](../Max%20Depth.md)\n`,
      "content/guide/moor/map.txt": "map",
      "content/guide/moor/notes.md": "A resource.\n",
      "content/elsewhere.md": front("url: /far/away"),
      "content/draft.md": front("draft: true"),
      "content/hidden.md": front("build:", "  render: never"),
      "content/_index.md": lines(
        front("title: Home"),
        "[live 1](/guide/max-depth/#tides--winds) [live 2](/old/) [live 3](/guide/older/) [live 4](/2024/03/hello-sea/) [live 5](/guide/)",
        "[live 6](/tags/high-water/) [live 7](/guide/mooring/map.txt) [live 8](/far/away/) [live 9](/chart.txt) [live 10](/index.xml)",
        '[live 11]({{< ref "max-depth#mine" >}}) [live 12]({{< relref "/guide/moor" >}}) [live 13]({{% ref "guide/Max Depth.md" %}}#a--b)',
        "[dead 1](/Guide/Max-Depth/) [dead 2](/posts/first/) [dead 3](/guide/moor/) [dead 4](/draft/) [dead 5](/hidden/)",
        '[dead 6](/guide/moor/notes/) [dead 7](/elsewhere/) [dead 8]({{< ref "max-depth#own-1" >}}) [dead 9](/tags/low-water/)',
        '[refused 1]({{< relref "gone.md" >}})',
        "{{< sample >}}\n[sample](/gone/)\n{{< /sample >}}",
      ),
    },
  },
  {
    name: "languages and the embedded render hook",
    generator: "Hugo",
    target: "content",
    base: "/tides/",
    files: {
      ...LAYOUT,
      "config/_default/hugo.yaml": "baseURL: https://tides.test/tides/\n",
      "config/_default/languages.yaml": "en: { weight: 1 }\nfr: { weight: 2 }\n",
      "content/b.md": `${front()}## Tides\n`,
      "content/b.fr.md": `${front()}## Marées\n`,
      "content/a.fr.md": `${front()}[live 1](b.md#marées) [live 2](/b#marées) [dead 1](/b#tides) [live 3](/tides/b/#tides) [dead 2](c.md)\n`,
    },
  },
];
