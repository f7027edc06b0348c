// One agent in full.

/** @import { Agent, Picture, Place } from './api.js' */
import { offerActions, openActions } from './actions.js';
import { linkTo } from './api.js';
import { chart, LAG, RATE } from './chart.js';
import { all, byId, field, set, termList, write } from './dom.js';
import { capitalised, count, size, time, toneOf } from './format.js';
import { followLogs } from './logs.js';
import { loadSchemas } from './schemas.js';
import { showTables } from './tables.js';

const drawRate = chart(byId('agent-rate'), RATE);
const drawLag = chart(byId('agent-lag'), LAG);
const showTrouble = termList(all('#trouble dl')[0]);
const showFacts = termList(byId('facts'));
const tabs = all('[role=tab]');

/** @type {Place} */
let place;
/** None until the agent is known, since its kind decides which comes first. @type {string|undefined} */
let tab;
/** Ends what the open tab is fetching. */
let fetching = new AbortController();

for (const button of tabs) {
  button.addEventListener('click', () => select(button.dataset.tab));
  button.addEventListener('keydown', event => {
    const step = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
    if (!step) return;
    const offered = tabs.filter(each => !each.hidden);
    const next = offered[(offered.indexOf(button) + step + offered.length) % offered.length];
    next.focus();
    next.click();
  });
}
// A browser allows a server six connections, which logs in background tabs would use up.
document.addEventListener('visibilitychange', () => {
  if (tab === 'logs') select(tab);
});

/** @param {Place} opened */
export function openAgent(opened) {
  place = opened;
  write(byId('agent-host'), place.host);
  write(byId('agent-name'), place.agent);
  field('table-filter').value = field('log-filter').value = '';
  openActions(place);
}

export function closeAgent() {
  select(undefined);
}

/** @param {Picture} picture */
export function showAgent(picture) {
  const host = picture.hosts.find(each => each.name === place.host);
  const agent = host?.agents.find(each => each.name === place.agent);
  byId('facts').hidden = byId('details').hidden = byId('actions').hidden = !agent;
  byId('agent-gauges').hidden = picture.history.length === 0 && !(agent && isPublishing(agent));
  drawRate(picture.history, picture.now);
  drawLag(picture.history, picture.now);
  linkToActive(picture, agent);
  if (!agent) {
    showState(host?.problem ? host.contact : 'UNKNOWN', 'bad', '');
    showTrouble([['Cause', host?.problem || 'There is no such agent, or your key may not see it.']]);
    byId('trouble').hidden = false;
    return;
  }

  const troubled = agent.state === 'FAILED' || agent.state === 'BACKOFF';
  const gist = [agent.comment, troubled ? null : (agent.activity ?? agent.reason)];
  showState(agent.state, toneOf(agent), gist.filter(Boolean).join(' · '));
  showTrouble([
    ['Cause', troubled ? agent.reason : null],
    ['Repair', agent.repair],
    ['Concern', agent.concerns.join('\n')],
    ['Notice', agent.flags.join('\n')],
  ]);
  byId('trouble').hidden = all('#trouble dt').length === 0;
  showFacts(facts(agent));
  offerActions(agent, isPublishing(agent));

  byId('tab-tables').hidden = byId('tab-schemas').hidden = agent.type === 'program';
  if (!tab) select(isPublishing(agent) ? 'tables' : 'logs');
  showTables(agent.tables, picture.table_rates, isPublishing(agent));
}

/**
 * A cluster has its own names for hosts, so the active one is known by what it reports.
 * @param {Picture} picture @param {Agent} [agent]
 */
function linkToActive(picture, agent) {
  const isTwin = (/** @type {Agent} */ other) =>
    other.name === agent?.name && other.active_host === agent.active_host && other.state !== 'STANDBY';
  const active =
    agent?.state === 'STANDBY' && agent.active_host && picture.hosts.find(host => host.agents.some(isTwin));
  const link = byId('active-twin');
  link.hidden = !active;
  if (active) set(write(link, `See it on ${active.name}`), 'href', linkTo({ host: active.name, agent: place.agent }));
}

/**
 * Only a running tailpub tells its activity.
 * @param {Agent} agent
 */
function isPublishing(agent) {
  return agent.activity !== null;
}

/** @param {string} state @param {string} tone @param {string} gist */
function showState(state, tone, gist) {
  set(write(byId('agent-state'), capitalised(state)), 'data-tone', tone);
  set(byId('trouble'), 'data-tone', tone === 'bad' ? 'bad' : 'warn');
  write(byId('agent-gist'), gist).hidden = !gist;
}

/** @param {Agent} agent @returns {import('./dom.js').Term[]} */
function facts(agent) {
  const since = new Date(agent.since).toLocaleString([], { dateStyle: 'medium', timeStyle: 'medium' });
  const behind = agent.lag_bytes === null ? null : `${size(agent.lag_bytes)}, ${time(agent.lag_millis ?? 0)}`;
  return [
    ['Type', agent.type],
    ['Health', capitalised(agent.health)],
    [`${capitalised(agent.state)} since`, since],
    ['Pid', agent.pid],
    ['Restarts', count(agent.restarts)],
    ['Last exit status', agent.exit_status],
    ['Version', agent.version],
    ['Active host', agent.active_host],
    ['Position', agent.position],
    ['Retained log', agent.retained_log_bytes === null ? null : size(agent.retained_log_bytes)],
    ['Behind by', behind],
    ['Last error', agent.last_error && !agent.reason.endsWith(agent.last_error) ? agent.last_error : null],
  ];
}

/** @param {string|undefined} name */
function select(name) {
  tab = name;
  fetching.abort();
  fetching = new AbortController();
  for (const button of tabs) {
    const selected = button.dataset.tab === name;
    set(button, 'aria-selected', selected);
    button.tabIndex = selected ? 0 : -1;
    byId(String(button.dataset.tab)).hidden = !selected;
  }
  if (name === 'logs' && !document.hidden) followLogs(place, fetching.signal);
  if (name === 'schemas') loadSchemas(place, fetching.signal);
}
