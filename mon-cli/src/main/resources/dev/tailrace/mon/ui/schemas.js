// A publisher's Avro schemas, each as a list of fields beside its text.

/** @import { Place } from './api.js' */
import { ask, explain } from './api.js';
import { byId, element, field, write, writeWithTip } from './dom.js';

/**
 * @typedef {{name: string, type: Schema}} Field
 * @typedef {{type: string, name?: string, fields?: Field[], items?: Schema, values?: Schema, logicalType?: string,
 *   precision?: number, scale?: number, 'connect.name'?: string}} Complex
 * @typedef {string | Complex | (string | Complex)[]} Schema
 */

const choice = field('schema-file');
const note = byId('schemas-note');
/** @type {Record<string, string>} */
let files = {};

choice.addEventListener('change', show);

/** @param {Place} place @param {AbortSignal} signal */
export async function loadSchemas(place, signal) {
  byId('schema').hidden = true;
  write(note, 'Asking the publisher…');
  try {
    files = await (await ask('schemas', place, { signal })).json();
    const names = Object.keys(files).sort();
    write(note, names.length ? '' : 'The publisher has no schemas yet.');
    if (names.length === 0) return;
    choice.replaceChildren(...names.map(name => write(new Option('', name), name)));
    choice.value = names.find(name => !/key\.avsc$/i.test(name)) ?? names[0];
    show();
    byId('schema').hidden = false;
  } catch (error) {
    if (!signal.aborted) write(note, explain(error));
  }
}

function show() {
  const schema = JSON.parse(files[choice.value]);
  byId('schema-fields').replaceChildren(...fieldRows(schema, 0));
  write(byId('schema-text'), JSON.stringify(schema, null, 2));
}

/** @param {Schema} schema @param {number} depth @returns {HTMLElement[]} */
function fieldRows(schema, depth) {
  if (typeof schema === 'string') return [];
  if (Array.isArray(schema)) return schema.flatMap(branch => fieldRows(branch, depth));
  return (schema.fields ?? []).flatMap(({ name, type }) => {
    const [label, kind] = [element('td'), element('td', 'muted')];
    writeWithTip(label, name);
    writeWithTip(kind, typeName(type));
    label.style.setProperty('--depth', String(depth));
    return [element('tr', '', label, kind), ...fieldRows(type, depth + 1)];
  });
}

/** @param {Schema} schema @returns {string} */
function typeName(schema) {
  if (typeof schema === 'string') return schema.slice(schema.lastIndexOf('.') + 1);
  if (Array.isArray(schema))
    return schema
      .map(typeName)
      .sort((a, b) => Number(a === 'null') - Number(b === 'null'))
      .join(' or ');
  if (schema.logicalType === 'decimal') return `decimal(${schema.precision}, ${schema.scale ?? 0})`;
  const inner = schema.items ?? schema.values;
  if (inner) return `${schema.type} of ${typeName(inner)}`;
  if (schema.name) return typeName(schema.name);
  const meaning = schema.logicalType ?? schema['connect.name'];
  return meaning ? `${schema.type} (${typeName(meaning)})` : schema.type;
}
