// Line charts of the last minutes, in SVG.

/** @import { Sample } from './api.js' */
import { element, set, shape, write } from './dom.js';
import { compact, rate, time } from './format.js';

/**
 * @typedef {{of: (sample: Sample) => number, figure: (value: number) => string, label: (value: number) => string,
 *   ceiling: (peak: number) => number}} Measure
 * @typedef {{sample: Sample, x: number, y: number}} Point
 */

const HEIGHT = 120;
const MARGIN = { top: 10, right: 4, bottom: 20, left: 46 };
/** The shortest that holds the history is shown. */
const SPANS_MILLIS = [1, 2, 5, 10, 15].map(minutes => minutes * 60_000);
/** Samples come each second, so a longer wait means that nothing was measured. */
const GAP_MILLIS = 3500;
const LAG_CEILINGS_MILLIS = [0.1, 0.4, 1, 2, 4, 10, 20, 40, 60, 120, 240, 600, 1200, 2400, 3600].map(
  seconds => seconds * 1000,
);

/** @type {Measure} */
export const RATE = {
  of: sample => sample.rate,
  figure: rate,
  label: compact,
  ceiling: peak => roundUp(Math.max(10, peak)),
};

/** @type {Measure} */
export const LAG = {
  of: sample => sample.lag_millis,
  figure: time,
  label: time,
  ceiling: peak => LAG_CEILINGS_MILLIS.find(ceiling => ceiling >= peak) ?? roundUp(peak / 3_600_000) * 3_600_000,
};

/**
 * Fills the card, and returns the function that draws. The figure is the newest value, or the one under the pointer.
 * @param {HTMLElement} card @param {Measure} measure
 * @returns {(history: Sample[], now: number) => void}
 */
export function chart(card, measure) {
  const [figure, remark] = [element('span'), element('small')];
  const svg = shape('svg', { 'aria-hidden': 'true' });
  card.append(element('p', 'figure', figure, remark), svg);
  /** @type {Sample[]} */
  let history = [];
  let now = 0;
  /** @type {?number} */
  let pointerX = null;

  function draw() {
    const right = svg.clientWidth - MARGIN.right;
    const bottom = HEIGHT - MARGIN.bottom;
    const age = now - (history[0]?.at ?? now);
    const span = SPANS_MILLIS.find(millis => millis >= age) ?? age;
    const peak = Math.max(0, ...history.map(measure.of));
    const ceiling = measure.ceiling(peak);
    const xOf = (/** @type {number} */ ago) => right - ((right - MARGIN.left) * ago) / span;
    const yOf = (/** @type {number} */ value) => bottom - ((bottom - MARGIN.top) * value) / ceiling;

    svg.replaceChildren();
    for (const value of [0, ceiling / 2, ceiling]) {
      svg.append(
        shape('path', { class: 'grid', d: `M${MARGIN.left} ${yOf(value)}H${right}` }),
        label(value ? measure.label(value) : '0', MARGIN.left - 8, yOf(value) + 4, 'end'),
      );
    }
    svg.append(
      label(`${time(span)} ago`, MARGIN.left, HEIGHT - 3, 'start'),
      label(time(span / 2), xOf(span / 2), HEIGHT - 3, 'middle'),
      label('now', right, HEIGHT - 3, 'end'),
    );
    const points = history.map(sample => ({ sample, x: xOf(now - sample.at), y: yOf(measure.of(sample)) }));
    for (const run of unbrokenRuns(points)) {
      const d = line(run);
      svg.append(
        shape('path', { class: 'area', d: `${d}V${bottom}H${run[0].x}Z` }),
        shape('path', { class: 'curve', d }),
      );
    }

    const pointed = pointerX === null ? undefined : nearest(points, pointerX);
    const marked = pointed ?? points.findLast(point => now - point.sample.at < GAP_MILLIS);
    if (marked) svg.append(shape('circle', { class: 'point', cx: marked.x, cy: marked.y, r: 4.5 }));
    write(figure, marked ? measure.figure(measure.of(marked.sample)) : '–');
    if (pointed) write(remark, `at ${new Date(pointed.sample.at).toLocaleTimeString()}`);
    else write(remark, points.length ? `peak ${measure.figure(peak)}` : 'nothing measured yet');
  }

  svg.addEventListener('pointermove', event => {
    pointerX = event.clientX - svg.getBoundingClientRect().left;
    draw();
  });
  svg.addEventListener('pointerleave', () => {
    pointerX = null;
    draw();
  });
  return (samples, nowMillis) => {
    [history, now] = [samples, nowMillis];
    draw();
  };
}

/** A chart for a table's cell, with no axes. */
export function sparkline() {
  const [area, curve] = [shape('path', { class: 'area' }), shape('path', { class: 'curve' })];
  const node = shape('svg', { class: 'sparkline', viewBox: '0 0 72 20', 'aria-hidden': 'true' });
  node.append(area, curve);
  /** @param {number[]} rates */
  function update(rates) {
    const peak = Math.max(1, ...rates);
    const points = rates.map((value, i) => ({ x: (72 * i) / (rates.length - 1), y: 18 - (16 * value) / peak }));
    set(area, 'd', rates.length < 2 ? '' : `${line(points)}V19H0Z`);
    set(curve, 'd', rates.length < 2 ? '' : line(points));
  }
  return { node, update };
}

/** @param {{x: number, y: number}[]} points */
function line(points) {
  return `M${points.map(({ x, y }) => `${x.toFixed(1)} ${y.toFixed(1)}`).join('L')}`;
}

/** @param {Point[]} points */
function unbrokenRuns(points) {
  /** @type {Point[][]} */
  const runs = [];
  points.forEach((point, i) => {
    if (i === 0 || point.sample.at - points[i - 1].sample.at > GAP_MILLIS) runs.push([]);
    runs[runs.length - 1].push(point);
  });
  return runs;
}

/** @param {Point[]} points @param {number} x @returns {Point|undefined} */
function nearest(points, x) {
  return points.toSorted((a, b) => Math.abs(a.x - x) - Math.abs(b.x - x))[0];
}

/** @param {string} text @param {number} x @param {number} y @param {string} anchor */
function label(text, x, y, anchor) {
  return write(shape('text', { x, y, 'text-anchor': anchor }), text);
}

/**
 * To a number whose half is round too.
 * @param {number} value
 */
function roundUp(value) {
  const power = 10 ** Math.floor(Math.log10(value));
  return power * ([1, 2, 3, 4, 6, 8].find(step => step * power >= value) ?? 10);
}
