// All that comes from a daemon enters the page through write, as text.

/** Controls and marks that would hide or reorder text; tabs and line breaks are left. */
const UNPRINTABLE = /(?![\t\n])[\p{Cc}\p{Cf}]/gu;

/** @param {string} id */
export function byId(id) {
  return /** @type {HTMLElement} */ (document.getElementById(id));
}

/** @param {string} id */
export function field(id) {
  return /** @type {HTMLInputElement} */ (byId(id));
}

/** @param {string} selector @param {ParentNode} [within] */
export function all(selector, within = document) {
  return /** @type {HTMLElement[]} */ ([...within.querySelectorAll(selector)]);
}

/** @template {keyof HTMLElementTagNameMap} T @param {T} tag @param {string} [className] @param {...Node} children */
export function element(tag, className, ...children) {
  const made = document.createElement(tag);
  if (className) made.className = className;
  made.append(...children);
  return made;
}

/** @param {string} tag @param {Record<string, string|number>} attributes */
export function shape(tag, attributes) {
  const made = document.createElementNS('http://www.w3.org/2000/svg', tag);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, String(value));
  return made;
}

/** @param {string} text */
export function printable(text) {
  return text.replace(UNPRINTABLE, mark => `\\u${mark.codePointAt(0)?.toString(16).padStart(4, '0')}`);
}

/**
 * Unchanged text is left alone, so that a selection survives.
 * @template {Node} T @param {T} node @param {string} text
 */
export function write(node, text) {
  const shown = printable(text);
  if (node.textContent !== shown) node.textContent = shown;
  return node;
}

/**
 * For text that a narrow column may cut short.
 * @param {Element} node @param {string} text
 */
export function writeWithTip(node, text) {
  set(write(node, text), 'title', printable(text));
}

/** @param {Element} node @param {string} attribute @param {string|boolean} value */
export function set(node, attribute, value) {
  if (node.getAttribute(attribute) !== String(value)) node.setAttribute(attribute, String(value));
}

/**
 * Whether the text holds every word of the filter.
 * @param {string} filter @param {string} text
 */
export function matches(filter, text) {
  const lower = text.toLowerCase();
  return filter
    .toLowerCase()
    .split(/\s+/)
    .every(word => lower.includes(word));
}

/**
 * Returns a function that makes the parent's children show a list. An item keeps its element, and so the focus.
 * @template T
 * @param {HTMLElement} parent
 * @param {(item: T) => string} keyOf
 * @param {(item: T) => {node: HTMLElement, update: (item: T) => void}} create
 * @returns {(items: T[]) => void}
 */
export function keyedList(parent, keyOf, create) {
  /** @type {Map<string, ReturnType<typeof create>>} */
  let shown = new Map();
  return items => {
    const focused = /** @type {?HTMLElement} */ (document.activeElement);
    const before = shown;
    shown = new Map();
    for (const item of items) {
      const entry = before.get(keyOf(item)) ?? create(item);
      entry.update(item);
      shown.set(keyOf(item), entry);
    }
    for (const [key, { node }] of before) if (!shown.has(key)) node.remove();
    let next = parent.firstChild;
    for (const { node } of shown.values()) {
      if (node === next) next = next.nextSibling;
      else parent.insertBefore(node, next);
    }
    if (focused !== document.activeElement) focused?.focus({ preventScroll: true });
  };
}

/**
 * A keyed list of terms, which leaves out those with no value.
 * @typedef {[label: string, value: ?(string|number), tone?: string]} Term
 * @param {HTMLElement} parent
 * @returns {(terms: Term[]) => void}
 */
export function termList(parent) {
  const show = keyedList(
    parent,
    (/** @type {Term} */ [label]) => label,
    ([label, , tone]) => {
      const value = element('dd');
      const node = element('div', '', write(element('dt', tone && 'marked'), label), value);
      if (tone) set(node, 'data-tone', tone);
      return { node, update: term => write(value, String(term[1])) };
    },
  );
  return terms => show(terms.filter(([, value]) => value !== null && value !== ''));
}
