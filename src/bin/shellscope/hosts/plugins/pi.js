// Managed by shellscope: `shellscope install` replaces this file.
// It hands each tool call of pi to `shellscope hook`.

import { check } from "./hook.js";

/**
 * @typedef {{ toolName: string, input: unknown }} ToolEvent
 * @typedef {{ block: true, reason: string }} Block
 *
 * @typedef {object} Context
 * @property {string} cwd
 * @property {boolean} hasUI
 * @property {{ confirm(title: string, message: string): Promise<boolean> }} ui
 * @property {{ getSessionId(): string }} [sessionManager]
 */

/**
 * @param {ToolEvent} event
 * @param {Context} context
 * @returns {Promise<Block | undefined>}
 */
async function beforeCall({ toolName, input }, { cwd, hasUI, ui, sessionManager }) {
  try {
    const session_id = sessionManager?.getSessionId();
    const answer = await check({ cwd, tool_name: toolName, tool_input: input, session_id, can_ask: hasUI });
    if (answer === undefined || (await ui.confirm("Allow this call?", answer.reason))) return undefined;
    return { block: true, reason: `The user said no. ${answer.reason}` };
  } catch (error) {
    return { block: true, reason: error instanceof Error ? error.message : String(error) };
  }
}

/** @param {{ on(name: "tool_call", run: typeof beforeCall): unknown }} pi */
export default function (pi) {
  pi.on("tool_call", beforeCall);
}
