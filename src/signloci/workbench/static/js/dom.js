// Small helpers for building the page. Strings only ever become text nodes, never markup.

function fill(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes ?? {})) {
    // A handler that happened to return false would cancel its event.
    if (name.startsWith("on"))
      (element.handlers ??= {})[name] = element[name] = (event) => void value(event);
    else if (name === "style") Object.assign(element.style, value);
    else if (name.startsWith("aria-") && value != null) element.setAttribute(name, value);
    else if (value != null && value !== false)
      element.setAttribute(name, value === true ? "" : value);
  }
  return put(element, children);
}

/** Replace an element's children. Arrays are flattened; false, null and "" are left out. */
export function put(element, ...children) {
  const fragment = document.createDocumentFragment();
  for (const child of children.flat(Infinity)) if (child || child === 0) fragment.append(child);
  element.replaceChildren(fragment);
  return element;
}

/** h("p.note", {title: "…"}, "text") */
export function h(selector, attributes, ...children) {
  const [tag, ...classes] = selector.split(".");
  const element = document.createElement(tag);
  if (classes.length) element.className = classes.join(" ");
  if (tag === "button") element.type = "button";
  return fill(element, attributes, children);
}

export function svg(tag, attributes, ...children) {
  return fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
}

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
  up: "M6 15l6-6 6 6",
  down: "M6 9l6 6 6-6",
  close: "M6 6l12 12M18 6L6 18",
  enlarge: "M14 4h6v6M10 20H4v-6M20 4l-6 6M4 20l6-6",
};

export function icon(name) {
  const attributes = {
    class: "icon",
    "data-name": name,
    viewBox: "0 0 24 24",
    "aria-hidden": true,
  };
  return svg("svg", attributes, svg("path", { d: ICONS[name] }));
}

export function iconButton(name, label, onclick, attributes) {
  const named = { "aria-label": label, title: label, onclick, ...attributes };
  return h("button.quiet.square", named, icon(name));
}

/** For mousedown: a click here leaves the keyboard where it was. */
export const keepFocus = (event) => event.target.matches("input") || event.preventDefault();

export const kbd = (key) => h("kbd", { "aria-hidden": true }, key);

/** A button that shows the key which does the same. */
export function keyButton(label, key, onclick, attributes) {
  return h("button", { onclick, "data-keep": key, ...attributes }, label, kbd(key));
}

/** `options` are [value, label]. A current value that is not among them is kept. */
export function select(options, current, attributes) {
  const all = options.some(([value]) => value === current)
    ? options
    : [...options, [current, current]];
  const option = ([value, label]) => h("option", { value, selected: value === current }, label);
  return h("select", attributes, all.map(option));
}

export const field = (label, control) => h("label.field", {}, h("span", {}, label), control);

export function meter(done, total) {
  const bar = h("span", { style: { width: `${total ? (100 * done) / total : 0}%` } });
  return h("span.meter", { "aria-hidden": true }, bar);
}

function copyElement(old, fresh) {
  const { value } = fresh;
  for (const name of old.getAttributeNames())
    if (!fresh.hasAttribute(name)) old.removeAttribute(name);
  for (const { name, value } of fresh.attributes) {
    if (name === "style") old.style.cssText = value;
    else if (old.getAttribute(name) !== value) old.setAttribute(name, value);
  }
  for (const name of Object.keys({ ...old.handlers, ...fresh.handlers })) old[name] = fresh[name];
  old.handlers = fresh.handlers;
  copyChildren(old, fresh);
  const isTyping = old.matches("input:focus");
  if (old.matches("input, select") && old.value !== value && !isTyping) old.value = value;
}

function copyChildren(old, fresh) {
  const [before, after] = [[...old.childNodes], [...fresh.childNodes]];
  after.forEach((node, n) => {
    const there = before[n];
    if (!there) old.append(node);
    else if (there.nodeName !== node.nodeName || there.dataset?.keep !== node.dataset?.keep)
      there.replaceWith(node);
    else if (node instanceof Element) copyElement(there, node);
    else if (there.data !== node.data) there.data = node.data;
  });
  for (const node of before.slice(after.length)) node.remove();
}

/** Like `put`, but in place, so that focus, typing and a half-made click are not disturbed.
 *  A control is only ever reused for one with the same data-keep. */
export function redraw(element, ...children) {
  copyChildren(element, h("div", {}, children));
}

/** Show a modal dialog. `build(close)` gives its content; the promise gives what `close` got. */
export function dialog(title, build, { insist = false } = {}) {
  return new Promise((resolve) => {
    const close = (result) => {
      box.close();
      box.remove();
      resolve(result);
    };
    const onclose = () => box.isConnected && (insist ? box.showModal() : close());
    const leave = !insist && iconButton("close", "Close", () => close());
    const box = h(
      "dialog",
      { "aria-label": title, onclose },
      h("h2", {}, title),
      build(close),
      leave,
    );
    document.body.append(box);
    box.showModal();
  });
}

export function form(onsubmit, ...children) {
  const submit = (event) => {
    event.preventDefault();
    onsubmit(new FormData(event.target));
  };
  return h("form.stack", { onsubmit: submit }, children);
}

export const submitButton = (label) => h("button.primary", { type: "submit" }, label);

let noticeTimer;

/** A passing message, which screen readers also say. */
export function notify(text) {
  const notice = put(document.getElementById("notice"), h("p", {}, text));
  clearTimeout(noticeTimer);
  noticeTimer = setTimeout(() => put(notice), 2500 + 40 * text.length);
}

export function clock(ms, decimals = 0) {
  const seconds = Math.floor((Math.max(ms, 0) % 60000) / 10 ** (3 - decimals)) / 10 ** decimals;
  const padded = seconds.toFixed(decimals).padStart(decimals ? decimals + 3 : 2, "0");
  return `${Math.floor(Math.max(ms, 0) / 60000)}:${padded}`;
}

export const count = (n, noun) => `${n.toLocaleString("en")} ${noun}${n === 1 ? "" : "s"}`;
export const capital = (text) => text.charAt(0).toUpperCase() + text.slice(1);
export const signerName = (signer) => (signer ? `Signer ${signer}` : "Signer");

/** Without the control characters that ELAN files cannot hold. */
export const tidy = (text) => text.replace(/[\p{Cc}\p{Cs}\ufffe\uffff\s]+/gu, " ").trim();
