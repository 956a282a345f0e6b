import { Command } from "commander";

export const sitesCommand = new Command("sites");
