// The questions that tailmon ui answers, and the shape of its answers.

/**
 * @typedef {{host: string, agent: string}} Place
 * @typedef {{at: number, rate: number, lag_millis: number}} Sample
 * @typedef {{kind: string, step: string, rows: number, estimated_rows: ?number, seconds_left: ?number}} Load
 * @typedef {{name: string, topic: string, inserts: number, updates: number, deletes: number, snapshot_rows: number,
 *   load: ?Load, schema_change: ?string}} Table
 * @typedef {{name: string, type: string, state: string, reason: string, health: 'GREEN'|'YELLOW'|'RED', pid: ?number,
 *   restarts: number, since: string, exit_status: ?number, last_error: ?string, repair: ?string, concerns: string[],
 *   flags: string[], comment: ?string, activity: ?string, version: ?string, active_host: ?string, position: ?string,
 *   lag_bytes: ?number, lag_millis: ?number, retained_log_bytes: ?number, tables: Table[], rate: ?number,
 *   recent_rates: number[], loaded: ?number}} Agent
 * @typedef {{name: string, contact: string, problem: string, agents: Agent[]}} Host
 * @typedef {{now: number, hosts: Host[], history: Sample[], table_rates: Record<string, number>}} Picture
 */

/**
 * Throws what the server says, unless it succeeds.
 * @param {string} name @param {Record<string, string>} parameters @param {RequestInit} [options]
 */
export async function ask(name, parameters, options) {
  const response = await fetch(`api/${name}?${new URLSearchParams(parameters)}`, options);
  if (!response.ok) throw new Error((await response.text()).trim());
  return response;
}

/** @param {unknown} error */
export function explain(error) {
  return error instanceof Error && !(error instanceof TypeError) ? error.message : 'tailmon ui does not answer.';
}

/**
 * The address of an agent's view.
 * @param {Place} place
 */
export function linkTo(place) {
  return `#${new URLSearchParams(place)}`;
}
