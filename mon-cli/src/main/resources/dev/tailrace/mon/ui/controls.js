// Keys, dialogs and the theme.

import { all, byId } from './dom.js';

const keysDialog = /** @type {HTMLDialogElement} */ (byId('keys'));

/** @type {Record<string, () => void>} */
const ANYWHERE = {
  '/': () =>
    all('input')
      .find(input => input.checkVisibility())
      ?.focus(),
  '?': () => keysDialog.showModal(),
  Escape: () => {
    location.hash = '';
  },
};
/** @type {Record<string, number>} */
const STEPS = { ArrowDown: 1, j: 1, ArrowUp: -1, k: -1 };

export function installControls() {
  document.addEventListener('keydown', press);
  byId('show-keys').addEventListener('click', ANYWHERE['?']);
  for (const button of all('dialog button')) {
    button.addEventListener('click', () => button.closest('dialog')?.close(button.getAttribute('value') ?? ''));
  }
  const root = document.documentElement;
  root.dataset.theme = localStorage.theme ?? '';
  byId('theme').addEventListener('click', () => {
    const system = matchMedia('(prefers-color-scheme: dark)').matches ? 'dark' : 'light';
    const other = (root.dataset.theme || system) === 'dark' ? 'light' : 'dark';
    localStorage.theme = root.dataset.theme = other === system ? '' : other;
  });
}

/** @param {KeyboardEvent} event */
function press(event) {
  if (event.ctrlKey || event.metaKey || event.altKey || all('dialog[open]').length > 0) return;
  const { key, target } = event;
  const listing = !byId('overview').hidden;
  if (target instanceof HTMLInputElement || target instanceof HTMLSelectElement) {
    // Escape first empties a filter, which the browser does.
    if (key === 'Escape' && !target.value) target.blur();
    if (!listing || (key !== 'ArrowDown' && key !== 'Enter')) return;
    moveFocus(1);
  } else if (listing && key in STEPS) {
    moveFocus(STEPS[key]);
  } else if (key in ANYWHERE) {
    ANYWHERE[key]();
  } else {
    return;
  }
  event.preventDefault();
}

/** @param {number} step */
function moveFocus(step) {
  const links = all('#agent-rows a');
  const next = links.findIndex(link => link === document.activeElement) + step;
  (next < 0 ? byId('filter') : links[next])?.focus();
}
