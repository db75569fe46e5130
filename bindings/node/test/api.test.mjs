// Runs against the installed package: see packaging/check.

import assert from "node:assert/strict";
import { once } from "node:events";
import { mkdirSync, mkdtempSync, readFileSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { after, test } from "node:test";
import { Worker } from "node:worker_threads";
import { Approvals, Policy, ShellscopeError, analyze } from "shellscope";

const shared = JSON.parse(readFileSync(new URL("../../cases.json", import.meta.url), "utf8"));
const root = realpathSync(mkdtempSync(join(tmpdir(), "shellscope-")));
after(() => rmSync(root, { recursive: true }));
for (const [name, text] of Object.entries(shared.files)) {
  mkdirSync(dirname(join(root, name)), { recursive: true });
  writeFileSync(join(root, name), text);
}
const workspace = join(root, "ws");
const env = { HOME: join(root, "home"), ...shared.env };

test("the shared cases", () => {
  const policy = Policy.find({ workspace, env });
  for (const { command, read, edit, expect, ...setting } of shared.cases) {
    const options = { workspace, ...setting };
    const verdict = command
      ? policy.check(command, options)
      : read
        ? policy.checkRead(read, options)
        : policy.checkEdit(edit, options);
    assert.equal(verdict.approved ? "approve" : verdict.decision, expect, command ?? read ?? edit);
    assert.ok(!JSON.stringify(verdict).includes("hunter2"));
  }
});

test("a finding names its rule, and its span counts as JavaScript does", () => {
  const command = "echo é😀; git push";
  const [, finding] = Policy.load(join(workspace, "shellscope.toml")).check(command, { workspace }).findings;
  assert.equal(command.slice(finding.span.start, finding.span.end), "git push");
  assert.deepEqual([finding.rule?.line, finding.rule?.reason], [3, "Only people push"]);
});

test("a policy tells its files, guards, problems and test results", () => {
  const policy = Policy.find({ workspace, env });
  assert.deepEqual(policy.files.map(({ origin }) => origin), ["user", "workspace"]);
  assert.deepEqual(policy.guards, ["secrets", "work", "infra", "self"]);
  assert.deepEqual(policy.lint({ workspace }).map(({ kind }) => kind), ["never-matches"]);
  assert.deepEqual(policy.test({ workspace }).map(({ passed }) => passed), [true, false]);
  assert.equal(Policy.find({ workspace, env, host: "claude" }).check("g=make; $g", { workspace }).decision, "deny");
});

test("approvals lift an ask, and can be stored and taken back", () => {
  const policy = Policy.parse('default = "ask"');
  const first = new Approvals();
  first.remember(policy.check("git status -s"));
  first.remember(policy.check("git status -b"));
  const approvals = Approvals.parse(JSON.stringify(first));
  assert.deepEqual([...approvals], [{ permission: "bash", pattern: "git status *" }]);
  assert.equal(policy.check("git status", { approvals }).decision, "allow");
  approvals.remove([...approvals][0]);
  assert.equal(policy.check("git status", { approvals }).decision, "ask");
});

test("analysis needs no policy", () => {
  const { invocations, files } = analyze('cd src && cat main.rs "$X"', { workspace, env });
  assert.deepEqual(invocations.at(-1)?.words, ["cat", "main.rs", null]);
  assert.ok(files.some(({ access, path }) => access === "read" && path === join(workspace, "src/main.rs")));
});

test("mistakes are ordinary errors", () => {
  assert.throws(() => Policy.parse("\ndefualt = 'ask'", { file: "p.toml" }), { file: "p.toml", line: 2 });
  assert.throws(() => Policy.load(join(root, "missing.toml")), ShellscopeError);
  assert.throws(() => Policy.load([]), TypeError);
  assert.throws(() => Approvals.parse("{}"), ShellscopeError);
  assert.throws(() => Policy.starter().check("\ud800"), ShellscopeError);
  // @ts-expect-error: there is no such option
  assert.throws(() => Policy.starter().check("ls", { cwd: "/" }), /unknown field `cwd`/);
  // @ts-expect-error: the command is missing
  assert.throws(() => Policy.starter().check(), ShellscopeError);
});

test("deep input on a small stack ends no process", async () => {
  const code = `const { parentPort, workerData } = require("node:worker_threads");
    const policy = require(workerData).Policy.starter();
    parentPort.postMessage([60, 50000].map((n) => policy.check("echo $(".repeat(n) + ")".repeat(n)).decision));`;
  const workerData = createRequire(import.meta.url).resolve("shellscope");
  const worker = new Worker(code, { eval: true, workerData, resourceLimits: { stackSizeMb: 0.5 } });
  assert.equal((await once(worker, "message"))[0][1], "ask");
});
