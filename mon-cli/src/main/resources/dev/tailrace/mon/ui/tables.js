// A publisher's tables, with their counts and loads.

/** @import { Load, Table } from './api.js' */
import { act } from './actions.js';
import { byId, element, field, keyedList, matches, printable, set, write, writeWithTip } from './dom.js';
import { capitalised, count, rate, time } from './format.js';

const MAX_ROWS = 500;

const filter = field('table-filter');
const showRows = keyedList(byId('table-rows'), table => table.name, tableRow);
/** @type {Table[]} */
let tables = [];
/** @type {Record<string, number>} */
let rates = {};
let publishing = false;

filter.addEventListener('input', list);

/** @param {Table[]} latest @param {Record<string, number>} latestRates @param {boolean} isPublishing */
export function showTables(latest, latestRates, isPublishing) {
  [tables, rates, publishing] = [latest, latestRates, isPublishing];
  list();
}

function list() {
  const found = tables.filter(table => matches(filter.value, `${table.name} ${table.topic}`));
  found.sort((a, b) => Number(Boolean(b.load?.rows)) - Number(Boolean(a.load?.rows)));
  showRows(found.slice(0, MAX_ROWS));
  write(byId('tables-note'), note(found.length));
}

/** @param {number} found */
function note(found) {
  if (tables.length === 0) return 'Tables are listed once the publisher runs.';
  if (found === 0) return 'No table matches.';
  if (found > MAX_ROWS) return `These are the first ${MAX_ROWS} of ${count(found)}. The filter finds the rest.`;
  return 'Counts are of committed changes since the process began.';
}

/** @param {Load} load */
function describe({ kind, step, rows, estimated_rows: total, seconds_left: left }) {
  if (rows === 0) return `${capitalised(kind)}, ${step}`;
  const share =
    total !== null && total > rows ? `${Math.floor((100 * rows) / total)}% of about ${count(total)}` : count(rows);
  return `${capitalised(kind)}, ${step}: ${share} rows${left === null ? '' : `, ${time(Math.max(1, left) * 1000)} left`}`;
}

/** @param {Table} table */
function tableRow({ name }) {
  const [title, topic, change] = [element('strong'), element('small'), element('small', 'schema-change')];
  writeWithTip(title, name);
  const numbers = Array.from({ length: 5 }, () => element('td', 'number'));
  const [progress, step] = [element('progress'), element('small')];
  set(progress, 'aria-label', 'Rows loaded');
  const refresh = write(element('button'), 'Refresh');
  set(refresh, 'aria-label', `Refresh ${printable(name)}`);
  refresh.addEventListener('click', () => act('refresh', name));
  const node = element(
    'tr',
    '',
    element('td', '', title, topic, change),
    ...numbers,
    element('td', 'load', progress, step),
    element('td', 'number', refresh),
  );
  /** @param {Table} table */
  function update({ load, ...table }) {
    writeWithTip(topic, table.topic);
    write(change, table.schema_change ?? '');
    const counts = [table.inserts, table.updates, table.deletes, table.snapshot_rows].map(rows => count(rows));
    [Object.hasOwn(rates, name) ? rate(rates[name]) : '', ...counts].forEach((text, i) => {
      write(numbers[i], text).classList.toggle('muted', text === '0');
    });
    progress.hidden = !load?.estimated_rows;
    if (load?.estimated_rows) progress.value = load.rows / load.estimated_rows;
    write(step, load ? describe(load) : '');
    refresh.hidden = !publishing;
  }
  return { node, update };
}
