// Prints the median time of a check in microseconds: node speed.mjs WORKSPACE < COMMANDS.json

import { readFileSync } from "node:fs";
import { Policy } from "shellscope";

const ROUNDS = 5;
const policy = Policy.starter();
const options = { workspace: process.argv[2] };

/** @param {string} command */
function time(command) {
  const start = performance.now();
  policy.check(command, options);
  return (performance.now() - start) * 1000;
}

/** @type {string[]} */
const commands = JSON.parse(readFileSync(0, "utf8"));
const times = commands.map((command) => Math.min(...Array.from({ length: ROUNDS }, () => time(command))));
console.log(times.sort((a, b) => a - b)[times.length >> 1]);
