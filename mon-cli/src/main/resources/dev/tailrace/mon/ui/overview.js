// Every agent of every host, the worst first.

/** @import { Agent, Host, Picture } from './api.js' */
import { linkTo } from './api.js';
import { chart, LAG, RATE, sparkline } from './chart.js';
import { all, byId, element, field, keyedList, matches, set, termList, write, writeWithTip } from './dom.js';
import { capitalised, count, isOutdated, plural, rate, time, toneOf, toneOfHost } from './format.js';

/** @typedef {{host: string, agent: Agent}} Row */

const MAX_ROWS = 1000;
const URGENCY = ['bad', 'warn', 'good', 'idle'];
const TONE_NAMES = { good: 'Running well', warn: 'Need a look', bad: 'Failing', idle: 'At rest or on standby' };
const BY_NAME = new Intl.Collator('en', { numeric: true });

const filter = field('filter');
const unwellButton = byId('only-unwell');
const [agentCount, hostCount] = [element('span'), element('small')];
byId('agent-count').append(agentCount, hostCount);
const drawRate = chart(byId('total-rate'), RATE);
const drawLag = chart(byId('worst-lag'), LAG);
const showCensus = termList(byId('census'));
const showChips = keyedList(byId('hosts'), host => host.name, hostChip);
const showSilent = keyedList(byId('silent-hosts'), host => host.name, silentRow);
const showRows = keyedList(byId('agent-rows'), row => `${row.host}/${row.agent.name}`, agentRow);

/** @type {Host[]} */
let hosts = [];
let onlyHost = '';
let onlyUnwell = false;

filter.addEventListener('input', list);
unwellButton.addEventListener('click', () => {
  onlyUnwell = !onlyUnwell;
  list();
});

/** @param {Picture} picture */
export function showOverview(picture) {
  hosts = picture.hosts;
  const tones = hosts.flatMap(host => host.agents.map(toneOf));
  const having = (/** @type {string|undefined} */ tone) => tones.filter(each => each === tone).length;
  const answering = hosts.filter(host => host.contact === 'ANSWERING').length;
  write(agentCount, count(tones.length));
  write(hostCount, `on ${answering < hosts.length ? `${answering} of ` : ''}${plural(hosts.length, 'host')}`);
  for (const part of all('#health-bar i')) {
    part.hidden = having(part.dataset.tone) === 0;
    part.style.flexGrow = String(having(part.dataset.tone));
  }
  showCensus(Object.entries(TONE_NAMES).map(([tone, name]) => [name, count(having(tone)), tone]));
  drawRate(picture.history, picture.now);
  drawLag(picture.history, picture.now);
  list();
}

function list() {
  set(unwellButton, 'aria-pressed', onlyUnwell);
  showChips(hosts.length > 1 ? hosts : []);
  const chosen = hosts.filter(host => !onlyHost || host.name === onlyHost);
  const silent = chosen.filter(host => host.problem && matches(filter.value, `${host.name} ${host.contact}`));
  const rows = chosen
    .flatMap(host => host.agents.map(agent => ({ host: host.name, agent })))
    .filter(({ agent }) => !onlyUnwell || agent.health !== 'GREEN')
    .filter(({ host, agent }) =>
      matches(filter.value, [agent.name, host, agent.type, agent.state, gist(agent), agent.version].join(' ')),
    )
    .sort((a, b) => urgency(a) - urgency(b) || BY_NAME.compare(a.agent.name, b.agent.name));
  showSilent(silent);
  showRows(rows.slice(0, MAX_ROWS));
  write(byId('agents-note'), note(rows.length, silent.length));
}

/** @param {number} agents @param {number} silentHosts */
function note(agents, silentHosts) {
  if (agents > MAX_ROWS)
    return `These are the first ${count(MAX_ROWS)} of ${count(agents)}. The filter finds the rest.`;
  if (agents + silentHosts > 0) return '';
  if (filter.value) return 'No agent matches.';
  return onlyUnwell ? 'Nothing needs attention.' : 'There are no agents that your key may see.';
}

/** @param {Row} row */
function urgency(row) {
  return URGENCY.indexOf(toneOf(row.agent));
}

/** @param {Agent} agent */
function gist(agent) {
  return [agent.activity ?? agent.reason, ...agent.concerns.slice(0, 1), ...agent.flags].filter(Boolean).join(' · ');
}

/** @param {Host} host */
function hostChip({ name }) {
  const node = write(element('button', 'chip marked'), name);
  node.addEventListener('click', () => {
    onlyHost = onlyHost === name ? '' : name;
    list();
  });
  /** @param {Host} host */
  function update(host) {
    set(node, 'data-tone', toneOfHost(host));
    set(node, 'aria-pressed', onlyHost === name);
  }
  return { node, update };
}

/** @param {Host} host */
function silentRow({ name }) {
  const [place, state, problem] = [element('td', 'muted'), element('span', 'pill'), element('td', 'gist muted')];
  writeWithTip(place, name);
  problem.colSpan = 5;
  const node = element('tr', '', write(element('td', 'muted'), 'Whole host'), place, element('td', '', state), problem);
  /** @param {Host} host */
  function update(host) {
    set(node, 'data-tone', toneOfHost(host));
    write(state, capitalised(host.contact));
    write(problem, host.problem);
  }
  return { node, update };
}

/** @param {Row} row */
function agentRow({ host, agent: { name } }) {
  const link = element('a');
  link.href = linkTo({ host, agent: name });
  writeWithTip(link, name);
  const place = element('td', 'muted');
  writeWithTip(place, host);
  const [state, activity, rows, release] = [element('span', 'pill'), element('span'), element('span'), element('span')];
  const [lag, restarts] = [element('td', 'number'), element('td', 'number')];
  const progress = element('progress');
  set(progress, 'aria-label', 'Rows loaded');
  const trend = sparkline();
  const [words, speed] = [element('td', 'gist muted', progress, activity), element('td', 'number', trend.node, rows)];
  const node = element(
    'tr',
    '',
    element('td', '', link),
    place,
    element('td', '', state),
    words,
    speed,
    lag,
    restarts,
    element('td', 'version muted', release),
  );
  node.addEventListener('click', event => {
    if (event.target !== link && getSelection()?.isCollapsed) link.click();
  });
  /** @param {Row} row */
  function update({ agent }) {
    set(node, 'data-tone', toneOf(agent));
    write(state, capitalised(agent.state));
    set(state, 'title', `Health: ${agent.health}`);
    writeWithTip(activity, gist(agent));
    progress.toggleAttribute('hidden', agent.loaded === null);
    set(progress, 'value', String(agent.loaded ?? 0));
    // With no figures to show, a cause gets their room.
    for (const cell of [speed, lag]) cell.toggleAttribute('hidden', agent.lag_millis === null);
    set(words, 'colspan', speed.hidden ? '3' : '1');
    trend.update(agent.recent_rates);
    write(rows, agent.rate === null ? '' : rate(agent.rate));
    write(lag, agent.lag_millis === null ? '' : time(agent.lag_millis));
    write(restarts, count(agent.restarts)).classList.toggle('muted', agent.restarts === 0);
    writeWithTip(release, agent.version ?? '');
    release.classList.toggle('outdated', isOutdated(agent));
  }
  return { node, update };
}
