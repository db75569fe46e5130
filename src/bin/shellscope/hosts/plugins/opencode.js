// Managed by shellscope: `shellscope install` replaces this file.
// It hands each tool call to `shellscope hook`, in OpenCode 1 and Kilo (`server`) and in OpenCode 2 (`setup`).

import { check } from "./hook.js";

/**
 * @typedef {{ type: string, messageID: string, id: string }} Source
 * @typedef {{ tool: string, id: string, sessionID: string, messageID: string, agent: string, input: unknown }} ToolEvent
 * @typedef {{ action: string, source?: Source, effect: string, message?: string }} PermissionEvent
 * @typedef {{ action: string, resources: string[], sessionID: string, agent: string, source: Source }} PermissionRequest
 *
 * @typedef {object} ContextV2
 * @property {{ directory: string }} location
 * @property {{ hook(name: "execute.before", run: (event: ToolEvent) => Promise<void>): unknown }} tool
 * @property {object} permission
 * @property {(name: "evaluate", run: (event: PermissionEvent) => void) => unknown} permission.hook
 * @property {(request: PermissionRequest) => Promise<unknown>} [permission.assert]
 */

/** @param {{ directory: string }} context */
async function server({ directory }) {
  /** @type {Map<string, string>} */
  const agentOfSession = new Map();
  return {
    /** @param {{ sessionID: string }} input @param {{ message: { agent: string } }} output */
    async "chat.message"({ sessionID }, { message }) {
      agentOfSession.set(sessionID, message.agent);
    },
    /** @param {{ tool: string, sessionID: string }} input @param {{ args: unknown }} output */
    async "tool.execute.before"({ tool, sessionID }, { args }) {
      const agent = agentOfSession.get(sessionID);
      await check({ cwd: directory, tool_name: tool, tool_input: args, session_id: sessionID, agent, can_ask: false });
    },
  };
}

/** @param {ContextV2} context */
async function setup({ location, tool, permission }) {
  /** @type {Map<string | undefined, string>} */
  const questionOfCall = new Map();
  /** @type {Set<string>} */
  const approvedCalls = new Set();

  await tool.hook("execute.before", async ({ tool: name, id, sessionID, messageID, agent, input }) => {
    const call = { cwd: location.directory, tool_name: name, tool_input: input, session_id: sessionID, agent };
    approvedCalls.delete(`${messageID} ${id}`);
    const answer = await check({ ...call, can_ask: true, can_approve: true });
    if (answer?.decision === "allow") approvedCalls.add(`${messageID} ${id}`);
    if (answer?.decision !== "ask") return;
    questionOfCall.set(id, answer.reason);
    if (name !== "shell") return;
    // OpenCode evaluates no permission for text in which it finds no program, such as `> file`.
    const { command } = /** @type {{ command: string }} */ (input);
    const source = { type: "tool", messageID, id };
    await permission.assert?.({ action: name, resources: [command], sessionID, agent, source });
  });

  await permission.hook("evaluate", (event) => {
    // `external_directory` is another event of the same call, and a prompt with a message is another plugin's.
    const isApproved = event.action === "shell" && approvedCalls.delete(`${event.source?.messageID} ${event.source?.id}`);
    if (isApproved && event.effect === "ask" && !event.message) event.effect = "allow";
    const question = questionOfCall.get(event.source?.id);
    if (question === undefined || event.effect === "deny") return;
    questionOfCall.delete(event.source?.id);
    event.effect = "ask";
    event.message = question;
  });
}

export default { id: "shellscope", server, setup };
