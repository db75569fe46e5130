/** What to do with a request. */
export type Decision = "allow" | "ask" | "deny";

/** A part of a request: `request.slice(start, end)`. */
export interface Span {
  start: number;
  end: number;
}

/** The environment that commands will run in. Of a secret variable, only the name is ever reported. */
export type Environment = Record<string, string | undefined>;

export interface OpenOptions {
  /** Default: `process.env`, as it is when the policy is opened. */
  env?: Environment;
}

export interface FindOptions extends OpenOptions {
  /** The root of the project. Default: the current directory. */
  workspace?: string;
  /** Where the agent works, from the workspace. Policies from there up are found too. */
  workdir?: string;
  /** Adds this host's own rules, which can only tighten. */
  host?: "claude" | "opencode" | "opencode2" | "kilo";
  /** The agent at work in OpenCode or Kilo. */
  agent?: string;
}

/** Where a request is made. */
export interface Setting {
  /** The root of the project. Default: the current directory. */
  workspace?: string;
  /** Where the request starts, from the workspace. */
  workdir?: string;
  /** Default: `"bash"`. */
  shell?: "bash" | "zsh";
  /** In place of the policy's environment. */
  env?: Environment;
}

export interface CheckOptions extends Setting {
  /** Lifts the asks that the user has approved for good. */
  approvals?: Approvals;
}

/** A rule, and where it is written. */
export interface Rule {
  action: Decision;
  pattern: string;
  file: string;
  line: number;
  reason?: string;
}

/** The decision on one command, file or unresolved spot. */
export interface Finding {
  decision: Decision;
  /** `"bash"`, `"read"`, `"edit"`, `"show"`, `"delete"` or `"lose"`. Later releases may add more. */
  permission: string;
  /** How it came about, such as `"authored"`, `"alias"` or `"file"`. */
  ground: string;
  /** One sentence, for the agent or the user. */
  message: string;
  span: Span;
  /** The command or path as written. */
  subject: string;
  /** The spelling that the rule matched. */
  spelling: string;
  directory?: string;
  path?: string;
  rule?: Rule;
  guard?: string;
  /** The kind of thing that could not be known. */
  unresolved?: string;
  /** What would let the command pass. */
  hint?: string;
}

export interface Verdict {
  decision: Decision;
  /** Strictest first. */
  findings: Finding[];
  /** What would have stopped the request, were its policy not in observe mode. */
  observed?: Finding[];
  /** Under a policy that sets `approve`: the command is harmless at that level, and needs no prompt. */
  approved?: boolean;
  /** The first thing in the way of approval. */
  unapproved?: { span: Span; reason: string };
  /** What {@link Approvals.remember} would approve. */
  suggestions: Approval[];
}

/** What a command may do, on any branch. `null` stands for what is known only at run time. */
export interface Analysis {
  invocations: { text: string; words: (string | null)[]; directory: string | null; span: Span }[];
  files: { access: string; path: string | null; recursive: boolean; span: Span }[];
  /** Places where anything at all may run. */
  unresolved: { kind: string; message: string; span: Span }[];
}

/** A rule that does not do what it seems to. */
export interface Problem {
  kind: string;
  file: string;
  line: number;
  message: string;
  fix: string;
  overridden_by?: Rule;
}

/** The result of one `[[test]]`. */
export interface TestResult {
  passed: boolean;
  file: string;
  line: number;
  request: string;
  expect: Decision;
  decision: Decision;
}

/** Rules in layers, ready to judge requests. Open one once and keep it. It never runs anything. */
export class Policy {
  private constructor();

  /** The built-in policy: all four guards, and the rest is allowed. */
  static starter(options?: OpenOptions): Policy;
  /** Reads a `shellscope.toml`, an OpenCode config or Claude Code settings from text. `file` appears in messages. */
  static parse(text: string, options?: OpenOptions & { file?: string }): Policy;
  /** Reads policy files. Of several, the strictest wins. */
  static load(files: string | string[], options?: OpenOptions & { workspace?: string }): Policy;
  /** Reads the policies in force: the machine's, the user's and the workspace's. */
  static find(options?: FindOptions): Policy;

  /** The files that were read. */
  readonly files: { origin: string; file: string }[];
  /** The guards that hold. */
  readonly guards: string[];

  /** Judges a shell command. */
  check(command: string, options?: CheckOptions): Verdict;
  /** Judges showing a file to the agent. */
  checkRead(path: string, options?: CheckOptions): Verdict;
  /** Judges writing, changing or removing a file. */
  checkEdit(path: string, options?: CheckOptions): Verdict;
  /** As {@link analyze}, in the policy's environment. */
  analyze(command: string, options?: Setting): Analysis;
  lint(options?: Setting): Problem[];
  /** Judges the policy's `[[test]]` entries. */
  test(options?: Setting): TestResult[];
}

/** Works out what a command would do, without any rules. */
export function analyze(command: string, options?: Setting): Analysis;

/** One standing approval: of a wildcard pattern, or of an exact text. */
export interface Approval {
  permission: string;
  pattern?: string;
  exact?: string;
}

/** What the user has answered "always" to. An approval lifts an ask, never a deny. */
export class Approvals implements Iterable<Approval> {
  /** Reads what `JSON.stringify(approvals)` wrote, in this or an earlier release. */
  static parse(text: string): Approvals;
  /** Takes an "always" for this verdict. */
  remember(verdict: Verdict): void;
  remove(approval: Approval): void;
  [Symbol.iterator](): Iterator<Approval>;
  toJSON(): { version: number; approvals: Approval[] };
}

/** A policy, an option or stored approvals that cannot be used. */
export class ShellscopeError extends Error {
  readonly file?: string;
  /** Counted from 1. */
  readonly line?: number;
}
