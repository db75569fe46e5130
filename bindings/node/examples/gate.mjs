// An agent's shell tool that runs a command only if the policy in force lets it.
//
//     node gate.mjs 'ls src' 'cat .e*v'

import { spawnSync } from "node:child_process";
import { createInterface } from "node:readline/promises";
import { Approvals, Policy } from "shellscope";

const policy = Policy.find();
const approvals = new Approvals();

/**
 * Returns what the model is told.
 * @param {string} command
 */
async function shellTool(command) {
  const verdict = policy.check(command, { approvals });
  const reason = verdict.findings[0]?.message;
  if (verdict.decision === "deny") return `Denied: ${reason}\n`;
  if (verdict.decision === "ask") {
    // The reason quotes the command, which may hold control characters.
    const reply = await ask(`${JSON.stringify(reason)}\nRun it? [y]es, [a]lways, [N]o: `);
    if (reply === "a") approvals.remember(verdict);
    else if (reply !== "y") return "The user refused.\n";
  }
  const { stdout, stderr, error } = spawnSync("bash", ["-c", "--", command], { encoding: "utf8" });
  return error ? `${error.message}\n` : stdout + stderr;
}

/** @param {string} question */
async function ask(question) {
  if (!process.stdin.isTTY) return "n";
  const terminal = createInterface({ input: process.stdin, output: process.stderr });
  return terminal.question(question).finally(() => terminal.close());
}

for (const command of process.argv.slice(2)) process.stdout.write(await shellTool(command));
