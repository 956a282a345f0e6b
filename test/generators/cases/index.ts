import { DOCUSAURUS } from "./docusaurus.ts";
import { HUGO } from "./hugo.ts";
import { JEKYLL } from "./jekyll.ts";
import { MDBOOK } from "./mdbook.ts";
import { MKDOCS } from "./mkdocs.ts";
import { SPHINX } from "./sphinx.ts";
import { VITEPRESS } from "./vitepress.ts";

export const CASES = [...MKDOCS, ...DOCUSAURUS, ...VITEPRESS, ...HUGO, ...JEKYLL, ...MDBOOK, ...SPHINX];
