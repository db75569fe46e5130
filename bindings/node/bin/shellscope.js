#!/usr/bin/env node
// Starts the native program. Hooks do not come this way: `install` registers the program itself.
"use strict";

const { spawnSync } = require("node:child_process");
const nativeFile = require("../native.js");

try {
  const { status, error } = spawnSync(nativeFile("shellscope"), process.argv.slice(2), { stdio: "inherit" });
  if (error) throw error;
  process.exitCode = status ?? 2;
} catch (error) {
  console.error(`error: ${error instanceof Error ? error.message : error}`);
  // The one status that no host takes for consent.
  process.exitCode = 2;
}
