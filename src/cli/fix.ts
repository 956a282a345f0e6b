import { Command } from "commander";

export const fixCommand = new Command("fix");
