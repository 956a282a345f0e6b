#!/usr/bin/env node
import { enableCompileCache } from "node:module";

// The cache serves only what is loaded after this call.
enableCompileCache();
await import("./program.ts");
