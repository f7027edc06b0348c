// An agent's log, as it is written.

/** @import { Place } from './api.js' */
import { ask, explain } from './api.js';
import { all, byId, element, field, matches, write } from './dom.js';

const MAX_LINES = 2000;
/** Each try is a line in the daemon's audit log. */
const RETRY_MILLIS = 5000;

const pane = byId('log-lines');
const note = byId('logs-note');
const filter = field('log-filter');

filter.addEventListener('input', () => {
  all('div', pane).forEach(sift);
  pane.scrollTop = pane.scrollHeight;
});

/**
 * Follows until the signal, or until the daemon refuses.
 * @param {Place} place @param {AbortSignal} signal
 */
export async function followLogs(place, signal) {
  pane.replaceChildren();
  while (!signal.aborted) {
    try {
      const response = await ask('logs', place, { signal });
      pane.replaceChildren();
      for await (const { outcome, lines } of batches(response)) {
        if (outcome === 'MORE') {
          append(lines);
          continue;
        }
        write(note, lines.join('\n'));
        if (outcome === 'DENIED') return;
      }
    } catch (error) {
      if (!signal.aborted) write(note, explain(error));
    }
    await new Promise(resolve => setTimeout(resolve, RETRY_MILLIS));
  }
}

/** @param {Response} response @returns {AsyncGenerator<{outcome: string, lines: string[]}>} */
async function* batches(response) {
  const reader = /** @type {ReadableStream} */ (response.body).pipeThrough(new TextDecoderStream()).getReader();
  let unfinished = '';
  for (let chunk = await reader.read(); !chunk.done; chunk = await reader.read()) {
    const parts = (unfinished + chunk.value).split('\n');
    unfinished = parts.pop() ?? '';
    for (const part of parts) yield JSON.parse(part);
  }
}

/**
 * Keeps to the end, unless the reader has scrolled away from it.
 * @param {string[]} lines
 */
function append(lines) {
  const atEnd = pane.scrollHeight - pane.scrollTop - pane.clientHeight < 30;
  pane.append(...lines.slice(-MAX_LINES).map(logLine));
  for (let extra = pane.childElementCount - MAX_LINES; extra > 0; extra--) pane.firstChild?.remove();
  if (atEnd) pane.scrollTop = pane.scrollHeight;
  write(note, pane.firstChild ? 'New lines appear as they are written.' : 'Nothing has been written yet.');
}

/** @param {string} text */
function logLine(text) {
  const line = write(element('div'), text);
  if (/\b(ERROR|FATAL)\b/.test(text)) line.dataset.tone = 'bad';
  else if (/\bWARN(ING)?\b/.test(text)) line.dataset.tone = 'warn';
  else if (text.startsWith('==> ')) line.dataset.tone = 'idle';
  sift(line);
  return line;
}

/** @param {HTMLElement} line */
function sift(line) {
  line.hidden = !matches(filter.value, line.textContent ?? '');
}
