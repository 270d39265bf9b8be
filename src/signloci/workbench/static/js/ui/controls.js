// The small controls that every page shares.

import { html } from "./html.js";

const ICONS = {
  play: "M7 4.5v15l12-7.5z",
  pause: "M8 5v14M16 5v14",
  earlier: "M17 6l-7 6 7 6zM7 6v12",
  later: "M7 6l7 6-7 6zM17 6v12",
  loop: "M17 3l3 3-3 3M4 12v-2a4 4 0 014-4h12M7 21l-3-3 3-3M20 12v2a4 4 0 01-4 4H4",
  undo: "M9 14L4 9l5-5M4 9h10a5.5 5.5 0 010 11h-3",
  redo: "M15 14l5-5-5-5M20 9H10a5.5 5.5 0 000 11h3",
  check: "M5 12.5l4.5 4.5L19 7",
  warning: "M12 4l9 16H3zM12 10v4M12 17v.1",
  wait: "M12 3a9 9 0 100 18 9 9 0 000-18M12 7v5l3 2",
  download: "M12 4v11M7 11l5 5 5-5M5 20h14",
  upload: "M12 16V5M7 9l5-5 5 5M5 20h14",
  person: "M12 4a4 4 0 100 8 4 4 0 000-8M4.5 20a7.5 6 0 0115 0",
  blind:
    "M3 3l18 18M10 5.2c5-.8 9 2.3 11.5 6.8a17 17 0 01-2.5 3.4M6.5 6.7A15 15 0 002.5 12c3.5 6.3 9.5 8.3 14.5 5.5",
  keys: "M3 6h18v12H3zM7 10h.1M11 10h.1M15 10h.1M8 14h8",
  search: "M11 4a7 7 0 100 14 7 7 0 000-14M16 16l4.5 4.5",
  globe: "M12 3a9 9 0 100 18 9 9 0 000-18M3 12h18M12 3c-5 5-5 13 0 18M12 3c5 5 5 13 0 18",
  pencil: "M4 20l1-4L16.5 4.5l3 3L8 19zM14 7l3 3",
  up: "M6 15l6-6 6 6",
  down: "M6 9l6 6 6-6",
  left: "M15 6l-6 6 6 6",
  right: "M9 6l6 6-6 6",
  close: "M6 6l12 12M18 6L6 18",
  enlarge: "M14 4h6v6M10 20H4v-6M20 4l-6 6M4 20l6-6",
};

export const Icon = ({ name }) => html`
  <svg class="icon" data-name=${name} viewBox="0 0 24 24" aria-hidden="true">
    <path d=${ICONS[name]} />
  </svg>`;

export const IconButton = ({ icon, label, ...rest }) => html`
  <button type="button" class="quiet square" aria-label=${label} title=${label} ...${rest}>
    <${Icon} name=${icon} />
  </button>`;

export const Kbd = ({ children }) => html`<kbd aria-hidden="true">${children}</kbd>`;

/** A button that shows the key which does the same. */
export const KeyButton = ({ shortcut, children, ...rest }) => html`
  <button type="button" ...${rest}>${children}<${Kbd}>${shortcut}<//></button>`;

/** For a button that goes on to the next thing: a double click must not decide that one too. */
export const once = (action) => (event) => event.detail < 2 && action(event);

/** `options` are [value, label]. A current value that is not among them is kept. */
export function Select({ options, value, onChoose, ...rest }) {
  const all = options.some(([each]) => each === value) ? options : [...options, [value, value]];
  return html`
    <select value=${value} onChange=${(event) => onChoose(event.target.value)} ...${rest}>
      ${all.map(([each, label]) => html`<option key=${each} value=${each}>${label}</option>`)}
    </select>`;
}

export const Field = ({ label, children }) => html`
  <label class="field"><span>${label}</span>${children}</label>`;

export const Check = ({ children, onTick, ...rest }) => html`
  <label class="check">
    <input type="checkbox" onChange=${(event) => onTick?.(event.target.checked)} ...${rest} />
    <span>${children}</span>
  </label>`;

/** A box that narrows a list as one types. */
export const Filter = ({ label, onType, ...rest }) => html`
  <input type="search" placeholder=${label} aria-label=${label}
    onInput=${(event) => onType(event.target.value)} ...${rest} />`;

/** `onSend` gets the form's data. */
export function Form({ onSend, children, ...rest }) {
  const submit = (event) => {
    event.preventDefault();
    onSend(new FormData(event.target));
  };
  return html`<form class="stack" onSubmit=${submit} ...${rest}>${children}</form>`;
}

export const Meter = ({ done, total }) => html`
  <span class="meter" aria-hidden="true">
    <span style=${{ width: `${total ? (100 * done) / total : 0}%` }} />
  </span>`;

export const Pill = ({ icon, tone, children }) => html`
  <span class="pill" data-tone=${tone}>${icon && html`<${Icon} name=${icon} />`}${children}</span>`;

export const Problem = ({ children }) =>
  children ? html`<p class="problem" role="alert">${children}</p>` : null;

export const Banner = ({ children }) => html`
  <div class="banner" role="alert"><${Icon} name="warning" /><p>${children}</p></div>`;

export const Empty = ({ icon, title, children }) => html`
  <div class="empty"><${Icon} name=${icon} /><h2>${title}</h2>${children}</div>`;

export const Table = ({ columns, children, ...rest }) => html`
  <table ...${rest}>
    <thead><tr>${columns.map((column) => html`<th scope="col">${column}</th>`)}</tr></thead>
    <tbody>${children}</tbody>
  </table>`;

/** Text that only a screen reader gets. */
export const unseen = (text) => html`<span class="unseen">${text}</span>`;

/** "51–100 of 230", and the way to the pages beside it. `first` counts from 0. */
export function Pager({ first, size, total, onTurn }) {
  if (total <= size) return null;
  return html`
    <div class="row pager">
      <${IconButton} icon="left" label="Previous page" disabled=${first === 0}
        onClick=${() => onTurn(Math.max(0, first - size))} />
      <span class="muted">
        ${first + 1}–${Math.min(first + size, total)} of ${total.toLocaleString("en")}
      </span>
      <${IconButton} icon="right" label="Next page" disabled=${first + size >= total}
        onClick=${() => onTurn(first + size)} />
    </div>`;
}
