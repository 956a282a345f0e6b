import { Command } from "commander";

export const wikiCommand = new Command("wiki");
