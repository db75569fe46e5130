// index.d.ts documents this API.
"use strict";

const { resolve } = require("node:path");
const { isDeepStrictEqual } = require("node:util");

/** @import * as api from "./index.js" with { "resolution-mode": "require" } */
/** @typedef {{ call(call: string): string }} Session */
/** @type {{ Session: new () => Session }} */
const native = require(require("./native.js")("shellscope.node"));

class ShellscopeError extends Error {
  /** @param {{ message: string, file: string | null, line: number | null }} error */
  constructor({ message, file, line }) {
    super(message);
    this.name = "ShellscopeError";
    this.file = file ?? undefined;
    this.line = line ?? undefined;
  }
}

/**
 * @param {Session} session
 * @param {object} request
 */
function call(session, request) {
  const reply = JSON.parse(session.call(JSON.stringify(request)));
  if (reply.error) throw new ShellscopeError(reply.error);
  return reply;
}

/**
 * @template {{ workspace?: string }} Options
 * @param {Options} options
 */
function located(options) {
  return { ...options, workspace: resolve(options.workspace ?? ".") };
}

class Approvals {
  /** @type {{ version: number, approvals: api.Approval[] }} */
  #stored = { version: 1, approvals: [] };

  /** @param {string} text */
  static parse(text) {
    const approvals = new Approvals();
    approvals.#stored = call(new native.Session(), { approvals: text });
    return approvals;
  }

  /** @param {api.Verdict} verdict */
  remember({ suggestions }) {
    for (const approval of suggestions) {
      this.remove(approval);
      this.#stored.approvals.push({ ...approval });
    }
  }

  /** @param {api.Approval} approval */
  remove(approval) {
    this.#stored.approvals = this.#stored.approvals.filter((other) => !isDeepStrictEqual(other, approval));
  }

  [Symbol.iterator]() {
    return this.#stored.approvals.values();
  }

  toJSON() {
    return structuredClone(this.#stored);
  }
}

class Policy {
  #session = new native.Session();

  /**
   * @param {object | string} source
   * @param {api.Environment} [env]
   */
  constructor(source, env = process.env) {
    /** @type {Pick<api.Policy, "files" | "guards">} */
    const { files, guards } = call(this.#session, { open: { source, env, offsets: "utf16" } });
    this.files = files;
    this.guards = guards;
  }

  /** @param {api.OpenOptions} options */
  static starter({ env } = {}) {
    return new Policy("starter", env);
  }

  /**
   * @param {string} text
   * @param {api.OpenOptions & { file?: string }} options
   */
  static parse(text, { file = "<text>", env } = {}) {
    return new Policy({ parse: { text, file } }, env);
  }

  /**
   * @param {string | string[]} files
   * @param {api.OpenOptions & { workspace?: string }} options
   */
  static load(files, { env, ...options } = {}) {
    const paths = [files].flat().map((file) => resolve(file));
    if (paths.length === 0) throw new TypeError("Policy.load needs a file");
    return new Policy({ find: { ...located(options), files: paths } }, env);
  }

  /** @param {api.FindOptions} options */
  static find({ env, ...options } = {}) {
    return new Policy({ find: located(options) }, env);
  }

  /** @type {api.Policy["check"]} */
  check(command, options) {
    return this.#check({ command }, options);
  }

  /** @type {api.Policy["checkRead"]} */
  checkRead(path, options) {
    return this.#check({ read: path }, options);
  }

  /** @type {api.Policy["checkEdit"]} */
  checkEdit(path, options) {
    return this.#check({ edit: path }, options);
  }

  /** @type {api.Policy["analyze"]} */
  analyze(command, options = {}) {
    return call(this.#session, { analyze: { request: { command }, setting: located(options) } });
  }

  /** @type {api.Policy["lint"]} */
  lint(options = {}) {
    return call(this.#session, { lint: located(options) }).findings;
  }

  /** @type {api.Policy["test"]} */
  test(options = {}) {
    return call(this.#session, { test: located(options) }).tests;
  }

  /**
   * @param {object} request
   * @param {api.CheckOptions} options
   */
  #check(request, { approvals, ...options } = {}) {
    const stored = approvals && JSON.stringify(approvals);
    return call(this.#session, { check: { request, setting: located(options), approvals: stored } });
  }
}

/** @type {typeof api.analyze} */
function analyze(command, { env, ...options } = {}) {
  return Policy.parse("", { env }).analyze(command, options);
}

module.exports = { Approvals, Policy, ShellscopeError, analyze };
