// Start, stop, restart and refresh. The daemon decides whether the user may.

/** @import { Agent, Place } from './api.js' */
import { ask, explain } from './api.js';
import { all, byId, set, write } from './dom.js';

/** An action with a consequence is confirmed first. @type {Record<string, {verb: string, consequence?: string}>} */
const ACTIONS = {
  start: { verb: 'Start' },
  stop: {
    verb: 'Stop',
    consequence:
      'It stays down until someone starts it, on every host if it is clustered.' +
      ' While a publisher is down, its database keeps the log for it.',
  },
  restart: { verb: 'Restart', consequence: 'It is stopped, and started by the config as last reloaded.' },
  refresh: {
    verb: 'Refresh',
    consequence: 'Every row is read from the source and published again, beside the stream.',
  },
  'cancel-refresh': {
    verb: 'Cancel the refresh of',
    consequence: 'Rows that it has not reached are not published again.',
  },
};

const dialog = /** @type {HTMLDialogElement} */ (byId('confirm'));
const buttons = all('#actions button');
/** @type {Place} */
let place;
/** Only the newest action's outcome is shown. */
let turn = 0;

for (const button of buttons) {
  button.addEventListener('click', () => {
    if (button.ariaDisabled !== 'true') act(String(button.dataset.action));
  });
}

// The browser's Back works behind a dialog too.
window.addEventListener('hashchange', () => dialog.close(''));

/** @param {Place} opened */
export function openActions(opened) {
  place = opened;
  turn++;
  report('', 'idle');
}

/**
 * Buttons are not disabled outright, as that would take the focus from them.
 * @param {Agent} agent @param {boolean} publishing
 */
export function offerActions(agent, publishing) {
  const up = agent.state === 'STARTING' || agent.state === 'RUNNING';
  const refreshing = agent.tables.some(table => table.load && table.load.kind !== 'snapshot');
  /** @type {Record<string, boolean>} */
  const possible = {
    start: !up && agent.state !== 'STANDBY',
    stop: agent.state !== 'STOPPED' && agent.state !== 'EXITED',
    restart: up,
    refresh: publishing,
    'cancel-refresh': refreshing,
  };
  for (const button of buttons) {
    const action = String(button.dataset.action);
    set(button, 'aria-disabled', !possible[action]);
    button.hidden = action.endsWith('refresh') && !possible[action];
  }
}

/** @param {string} action @param {string} [table] */
export async function act(action, table) {
  const { verb, consequence } = ACTIONS[action];
  const target = place;
  const deed = `${verb} ${table === undefined ? '' : `${table} of `}${target.agent} on ${target.host}`;
  if (consequence && !(await confirmed(deed, consequence, verb))) return;
  const mine = ++turn;
  report(`${deed}: waiting for the daemon…`, 'idle');
  try {
    const response = await ask(action, table === undefined ? target : { ...target, table }, { method: 'POST' });
    const { message } = await response.json();
    if (mine === turn) report(message, 'good');
  } catch (error) {
    if (mine === turn) report(explain(error), 'bad');
  }
}

/** @param {string} deed @param {string} consequence @param {string} verb @returns {Promise<boolean>} */
function confirmed(deed, consequence, verb) {
  write(byId('question'), `${deed}?`);
  write(byId('consequence'), consequence);
  write(byId('go-ahead'), verb.includes(' ') ? 'Yes' : verb);
  dialog.returnValue = '';
  dialog.showModal();
  return new Promise(resolve =>
    dialog.addEventListener('close', () => resolve(dialog.returnValue === 'yes'), { once: true }),
  );
}

/** @param {string} message @param {string} tone */
function report(message, tone) {
  const outcome = write(byId('outcome'), message);
  set(outcome, 'data-tone', tone);
  if (message) outcome.scrollIntoView({ block: 'nearest' });
}
