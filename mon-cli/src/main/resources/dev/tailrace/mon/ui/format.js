// Numbers and states as a person reads them.

/** @import { Agent, Host } from './api.js' */

const WHOLE = new Intl.NumberFormat('en', { maximumFractionDigits: 0 });
const SHORT = new Intl.NumberFormat('en', { notation: 'compact', maximumSignificantDigits: 3 });
const TENTHS = new Intl.NumberFormat('en', { maximumFractionDigits: 1 });

/** @type {[number, string][]} */
const TIME_UNITS = [
  [86_400_000, 'd'],
  [3_600_000, 'h'],
  [60_000, 'min'],
  [1000, 's'],
];
/** @type {[number, string][]} */
const SIZE_UNITS = [
  [2 ** 40, 'TB'],
  [2 ** 30, 'GB'],
  [2 ** 20, 'MB'],
  [2 ** 10, 'kB'],
];

export const count = WHOLE.format;
export const compact = SHORT.format;

/** @param {number} rows */
export const rate = rows => (rows < 10 ? TENTHS : WHOLE).format(rows);

/** @param {number} millis */
export const time = millis => scaled(millis, TIME_UNITS, 'ms');

/** @param {number} bytes */
export const size = bytes => scaled(bytes, SIZE_UNITS, 'B');

/** @param {number} number @param {string} noun */
export const plural = (number, noun) => `${count(number)} ${noun}${number === 1 ? '' : 's'}`;

/** @param {string} word */
export const capitalised = word => word.charAt(0).toUpperCase() + word.slice(1).toLowerCase();

/**
 * Green is kept for what is at work.
 * @param {Agent} agent
 */
export function toneOf(agent) {
  return { GREEN: agent.state === 'RUNNING' ? 'good' : 'idle', YELLOW: 'warn', RED: 'bad' }[agent.health];
}

/** @param {Agent} agent */
export const isOutdated = agent => agent.flags.some(flag => flag.startsWith('outdated'));

/** @param {Host} host */
export function toneOfHost(host) {
  if (host.contact === 'CONNECTING') return 'idle';
  if (host.contact !== 'ANSWERING' || host.agents.some(agent => agent.health === 'RED')) return 'bad';
  return host.agents.some(agent => agent.health === 'YELLOW') ? 'warn' : 'good';
}

/** @param {number} value @param {[number, string][]} units @param {string} smallest */
function scaled(value, units, smallest) {
  const [factor, unit] = units.find(([least]) => value >= least) ?? [1, smallest];
  return `${rate(value / factor)} ${unit}`;
}
