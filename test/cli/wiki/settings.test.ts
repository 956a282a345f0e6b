import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { parseSettings } from "../../../integrations/mediawiki/settings.ts";

const parse = (toml) => parseSettings(toml, "wiki.toml");
const LEAST = '[wikis.en]\r\napi = " wiki.test/w/api.php"\r\nuser = "LinkBot@doorknock"\r\n';

test("an address and a user are enough, and the defaults are careful", () => {
  expect(parse(LEAST)).toMatchObject([
    {
      name: "en",
      api: "https://wiki.test/w/api.php",
      account: "LinkBot",
      shutoff_page: "User:LinkBot/shutoff",
      namespaces: [0, 6],
      edits_per_minute: 6,
      maxlag: 5,
      depth: "content",
      require_bot_flag: true,
    },
  ]);
});

test.each([
  ["", /wikis: Give each wiki a table such as \[wikis.en\]/],
  [LEAST.replace("wikis.en", 'wikis."../up"'), /named with letters/],
  ["[wikis.en]", /wikis.en.api: Give the address.*wikis.en.user: Give the bot's user name/s],
  [`${LEAST}password = "x"`, /wikis.en.password: Keep the password out of this file/],
  [`${LEAST}edit_rate = 3`, /wikis.en: Unrecognized key: "edit_rate"/],
  [`${LEAST}edits_per_minute = 0`, /wikis.en.edits_per_minute/],
  [`${LEAST}templates.dead_tag = "(dead)"`, /wikis.en.templates.dead_tag: Give a template call/],
  [`${LEAST}maxlag = = 5`, /wiki.toml:4:10: /],
])("a mistake is named: %#", (toml, message) => expect(() => parse(toml)).toThrow(message));

test("the settings in the docs are the defaults", () => {
  const docs = readFileSync(new URL("../../../docs/wiki.md", import.meta.url), "utf8");
  const toml = /^```toml\n(.*?)^```/ms.exec(docs)?.[1] ?? "";
  expect(parse(toml)).toEqual(parse(toml.split("\n").slice(0, 3).join("\n")));
});

test("a wiki gets the preset of its host, and its own settings lie over that", () => {
  const german = LEAST.replace("wiki.test", "de.wikipedia.org");
  expect(parse(german)[0].templates.citations).toEqual(["Internetquelle"]);
  expect(parse(`${german}preset = "en"`)[0].templates.citations).toEqual(["Cite *", "Citation"]);
  expect(parse(`${german}templates.date_format = "%d.%m.%Y"`)[0].templates).toMatchObject({
    archive_url: ["archiv-url"],
    date_formats: ["%d.%m.%Y"],
  });
});
