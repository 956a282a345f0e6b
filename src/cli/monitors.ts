import { Command } from "commander";

export const monitorsCommand = new Command("monitors");
