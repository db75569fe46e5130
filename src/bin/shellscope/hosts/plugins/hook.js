import { execFile } from "node:child_process";

const PROGRAM = "shellscope";
const HOST = "opencode";
const TIMEOUT_MS = 30_000;

/**
 * @typedef {object} Call
 * @property {string} cwd
 * @property {string} tool_name
 * @property {unknown} tool_input
 * @property {string} [session_id]
 * @property {string} [agent]
 * @property {boolean} can_ask
 * @property {boolean} [can_approve]
 *
 * @typedef {{ decision: "allow" | "ask" | "deny", reason: string }} Answer
 */

/**
 * Runs the hook. Any failure rejects, and so blocks the call.
 * @param {Call} call
 * @returns {Promise<string>}
 */
function runHook(call) {
  return new Promise((resolve, reject) => {
    const child = execFile(PROGRAM, ["hook", HOST], { timeout: TIMEOUT_MS }, (error, stdout, stderr) => {
      if (error) reject(new Error(stderr.trim() || `shellscope did not answer: ${error.message}`));
      else resolve(stdout);
    });
    // A hook that ends before it has read everything says why in its exit status.
    child.stdin?.on("error", () => {});
    child.stdin?.end(JSON.stringify(call));
  });
}

/**
 * Throws when the call is denied.
 * @param {Call} call
 * @returns {Promise<Answer | undefined>} Nothing if the host is to decide.
 */
export async function check(call) {
  const reply = await runHook(call);
  if (!reply.trim()) return undefined;
  /** @type {Answer} */
  const answer = JSON.parse(reply);
  if (answer.decision === "ask" && call.can_ask) return answer;
  if (answer.decision === "allow" && call.can_approve) return answer;
  throw new Error(answer.reason);
}
