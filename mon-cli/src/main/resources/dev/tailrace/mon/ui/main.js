// Shows the view that the address names, and keeps it current.

/** @import { Host, Picture } from './api.js' */
import { closeAgent, openAgent, showAgent } from './agent.js';
import { ask, linkTo } from './api.js';
import { installControls } from './controls.js';
import { all, byId, printable, set, write } from './dom.js';
import { plural, toneOfHost } from './format.js';
import { showOverview } from './overview.js';

const INTERVAL_MILLIS = 1000;
const PATIENCE_MILLIS = 10_000;

let place = { host: '', agent: '' };
/** Ends the updates of a view when it is left. */
let viewing = new AbortController();

installControls();
window.addEventListener('hashchange', navigate);
navigate();

async function navigate() {
  viewing.abort();
  const { signal } = (viewing = new AbortController());
  const cameFrom = linkTo(place);
  const named = new URLSearchParams(location.hash.slice(1));
  place = { host: named.get('host') ?? '', agent: named.get('agent') ?? '' };
  closeAgent();
  if (place.agent) openAgent(place);

  let arrived = false;
  while (!signal.aborted) {
    const picture = await fetchPicture(signal);
    if (signal.aborted) return;
    byId('offline').hidden = picture !== null;
    if (picture) show(picture);
    else showVerdict('No news', 'idle');
    if (picture && !arrived) {
      arrived = true;
      (place.agent
        ? byId('agent-name')
        : all('#agent-rows a').find(link => link.getAttribute('href') === cameFrom)
      )?.focus();
    }
    await new Promise(resolve => setTimeout(resolve, INTERVAL_MILLIS));
  }
}

/** @param {AbortSignal} signal @returns {Promise<?Picture>} */
async function fetchPicture(signal) {
  try {
    return await (
      await ask('board', place, { signal: AbortSignal.any([signal, AbortSignal.timeout(PATIENCE_MILLIS)]) })
    ).json();
  } catch {
    return null;
  }
}

/** @param {Picture} picture */
function show(picture) {
  byId('overview').hidden = Boolean(place.agent);
  byId('agent').hidden = !place.agent;
  showVerdict(...verdict(picture.hosts));
  (place.agent ? showAgent : showOverview)(picture);
}

/** @param {Host[]} hosts @returns {[string, string]} */
function verdict(hosts) {
  const lost = hosts.filter(host => host.contact === 'UNREACHABLE' || host.contact === 'REFUSED').length;
  const unwell = hosts.flatMap(host => host.agents).filter(agent => agent.health !== 'GREEN').length;
  const tone = ['bad', 'warn', 'idle'].find(each => hosts.some(host => toneOfHost(host) === each)) ?? 'good';
  const troubles = [lost && plural(lost, 'host'), unwell && plural(unwell, 'agent')].filter(Boolean);
  if (troubles.length) return [`${troubles.join(' and ')} ${lost + unwell === 1 ? 'needs' : 'need'} attention`, tone];
  return [tone === 'good' ? 'All is well' : 'Connecting', tone];
}

/** @param {string} text @param {string} tone */
function showVerdict(text, tone) {
  set(write(byId('verdict'), text), 'data-tone', tone);
  document.title = printable(`${place.agent || text} · Tailrace`);
}
