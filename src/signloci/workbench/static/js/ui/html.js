// Preact with htm, and the stores that components draw. Strings only ever become text, never markup.

import { useEffect, useLayoutEffect, useReducer, useRef, useState } from "../../vendor/hooks.js";
import htm from "../../vendor/htm.js";
import { h } from "../../vendor/preact.js";

export { useEffect, useLayoutEffect, useMemo, useRef, useState } from "../../vendor/hooks.js";
export { render } from "../../vendor/preact.js";

export const html = htm.bind(h);

/** classes("sign", { point: true, found: false }) is "sign point". */
export function classes(always, sometimes) {
  return [always, ...Object.keys(sometimes).filter((name) => sometimes[name])].join(" ");
}

/** State that lives outside the components, and tells them when it has changed. */
export class Store {
  #listeners = new Set();

  /** Gives a function that stops the listening. */
  listen(listener) {
    this.#listeners.add(listener);
    return () => this.#listeners.delete(listener);
  }

  changed() {
    for (const listener of [...this.#listeners]) listener();
  }
}

/** Draw this component again whenever the store changes. */
export function useStore(store) {
  const [, redraw] = useReducer((count) => count + 1, 0);
  useLayoutEffect(() => store?.listen(redraw), [store]);
}

/** What `read()` gives. This component is drawn again only if a change in the store alters it. */
export function useReading(store, read) {
  const [, redraw] = useReducer((count) => count + 1, 0);
  const value = read();
  const drawn = useRef();
  drawn.current = { read, value };
  const check = () => drawn.current.read() === drawn.current.value || redraw();
  useLayoutEffect(() => store.listen(check), [store]);
  return value;
}

/** A ref for an element, and its size in pixels. */
export function useSize() {
  const ref = useRef();
  const [size, setSize] = useState({ width: 0, height: 0 });
  useLayoutEffect(() => {
    const observer = new ResizeObserver(([{ contentRect }]) => setSize(contentRect));
    observer.observe(ref.current);
    return () => observer.disconnect();
  }, []);
  return [ref, size];
}

/** What `load()` gives, as {value}, {error} or {} while it is on its way. */
export function useLoaded(load, inputs) {
  const [state, setState] = useState({});
  useEffect(() => {
    let isWanted = true;
    setState({});
    load().then(
      (value) => isWanted && setState({ value }),
      (error) => isWanted && setState({ error }),
    );
    return () => (isWanted = false);
  }, inputs);
  return state;
}
