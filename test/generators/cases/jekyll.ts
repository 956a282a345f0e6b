import { type Case, front, lines } from "./case.ts";

export const JEKYLL: Case[] = [
  {
    name: "permalinks, Liquid and ids",
    generator: "Jekyll",
    target: ".",
    base: "/tides/",
    files: {
      "_config.yml":
        "url: https://tides.test\nbaseurl: /tides\ntimezone: America/Los_Angeles\nexclude: [notes]\nplugins: [jekyll-redirect-from]\n" +
        "collections: { guides: { output: true }, data_only: {} }\n" +
        "defaults: [{ scope: { path: help }, values: { permalink: '/faq/:basename/' } }]\n",
      "_includes/part.md": "## Shared\n",
      "_posts/2024-03-05-Launch.md": front("categories: news boats"),
      "_posts/2024-04-01-late.md": front("date: 2024-04-01 02:00:00 +0200"),
      "_guides/moor.md": `${front("redirect_from: /old/")}## Tides & winds\n\n## Own\n{: #mine}\n\n<div markdown="1">\n\n## 2 Cafés\n\n</div>\n`,
      "_data_only/x.md": front(),
      "help/why.md": front(),
      "notes/plan.md": front(),
      "moved.md": front("redirect_to: /guides/moor.html"),
      "open.md": `${front()}\`\`\`\n\n[live 20]({% link moved.md %})\n`,
      "hidden.md": front("published: false"),
      "css/site.scss": `${front()}a { color: red }\n`,
      "index.md": lines(
        front(),
        "{% include part.md %}",
        "[live 1]({{ site.baseurl }}/news/boats/2024/03/05/Launch.html) [live 2]({{ '/2024/03/31/late.html' | relative_url }})",
        "[live 3]({% link _guides/moor.md %}#tides--winds) [live 4]({% post_url 2024-03-05-Launch %}) [live 5](guides/moor#mine)",
        '[live 6](old/) [live 7](faq/why/) [live 8](#shared) [live 9](css/site.css) [live 10](guides/moor#cafs) <a href="{{ "/faq/why/" | absolute_url }}">live 11</a>',
        "[dead 1](/guides/moor.html) [dead 2](guides/moor/) [dead 3](guides/moor#own) [dead 4](help/why.md) [dead 5](notes/plan.html)",
        "[dead 6](hidden.html) [dead 7](data_only/x.html) [dead 8](guides/moor#2-cafés) [dead 9]({{ site.baseurl }}/gone/)",
        "[refused 1]({% link gone.md %})",
        "[refused 2]({% post_url 2020-01-01-gone %})",
        '<aside markdown="1">\n[dead 10](gone.html)\n</aside>',
        "{% highlight md %}\n[sample](gone)\n{% endhighlight %}",
      ),
    },
  },
];
