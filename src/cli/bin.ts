#!/usr/bin/env node
import { enableCompileCache } from "node:module";

// Only modules that load after this call are cached.
enableCompileCache();
await import("./main");
