// A label that is typed. Enter, or leaving the box, saves it; Esc gives it up.

import { html, useLayoutEffect, useRef, useState } from "../ui/html.js";
import { tidy } from "../ui/text.js";

/**
 * `begin()` is called at the first key, and gives the function that will save the text.
 * `onEnter(box, isSaved)` and `onEscape()` move the keyboard on.
 */
export function TypedLabel({ space, tag = "input", value, begin, onEnter, onEscape, ...rest }) {
  const begun = useRef(null); // {text, first, onSave}
  const [, redraw] = useState();
  const note = (typing) => {
    begun.current = typing;
    space.setTyping(begun, Boolean(typing));
    redraw(typing);
  };
  const save = () => {
    const { text, first, onSave } = begun.current ?? {};
    const isChanged = Boolean(begun.current) && tidy(text) !== first;
    if (isChanged) onSave(tidy(text));
    note(null);
    return isChanged;
  };
  useLayoutEffect(() => () => void save(), []);
  const onInput = ({ target }) =>
    note({ ...(begun.current ?? { first: value, onSave: begin() }), text: target.value });
  const onKeyDown = (event) => {
    if (event.isComposing || !["Enter", "Escape"].includes(event.key)) return;
    event.preventDefault();
    if (event.repeat) return;
    if (event.key === "Enter") return onEnter(event.target, save());
    note(null);
    onEscape?.();
  };
  return html`
    <${tag} value=${begun.current?.text ?? value} dir="auto" autocomplete="off"
      onInput=${onInput} onKeyDown=${onKeyDown} onBlur=${() => document.hasFocus() && save()}
      ...${rest} />`;
}
