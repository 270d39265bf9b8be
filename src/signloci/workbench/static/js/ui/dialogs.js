// Asking the person something, and telling them in passing.

import { Field, Form, IconButton, Problem } from "./controls.js";
import { html, render, useState } from "./html.js";
import { tidy } from "./text.js";

export const isAsking = () => Boolean(document.querySelector("dialog[open]"));

/**
 * Show a component in a modal dialog. It gets `close`, and the promise gives what `close` got.
 * With `insist` the dialog cannot be left without an answer.
 */
export function ask(title, Content, { insist = false, ...props } = {}) {
  return new Promise((resolve) => {
    const box = document.body.appendChild(document.createElement("dialog"));
    const close = (result) => {
      box.close();
      render(null, box);
      box.remove();
      resolve(result);
    };
    box.setAttribute("aria-label", title);
    box.onclose = () => box.isConnected && (insist ? box.showModal() : close());
    render(
      html`
        <h2>${title}</h2>
        <${Content} close=${close} ...${props} />
        ${!insist && html`<${IconButton} icon="close" label="Close" onClick=${() => close()} />`}`,
      box,
    );
    box.showModal();
  });
}

/** `answers` are [label, result]. The person may be typing ahead, so none has the focus. */
export function choose(title, body, answers, options) {
  const Question = ({ close }) => html`
    <div class="stack" tabindex="-1" autofocus>${body}</div>
    <div class="row end">
      ${answers.map(
        ([label, result]) => html`<button onClick=${() => close(result)}>${label}</button>`,
      )}
    </div>`;
  return ask(title, Question, options);
}

export function confirm(title, text, yes, no = "Cancel") {
  return choose(title, html`<p>${text}</p>`, [
    [no, false],
    [yes, true],
  ]);
}

function NameForm({ close, name, limit, save }) {
  const [problem, setProblem] = useState("");
  const send = async (data) => {
    try {
      await save(tidy(data.get("name")));
      close();
    } catch (refusal) {
      setProblem(refusal.message);
    }
  };
  return html`
    <${Form} onSend=${send}>
      <${Field} label="Name">
        <input name="name" defaultValue=${name} maxlength=${limit} autocomplete="off"
          onFocus=${(event) => event.target.select()} />
      <//>
      <${Problem}>${problem}<//>
      <button class="primary">Save the name</button>
    <//>`;
}

/** `save(name)` may refuse, and the dialog then says why. */
export const askName = (title, name, limit, save) => ask(title, NameForm, { name, limit, save });

let noticeTimer;

/** A passing message, which screen readers also say. It stays for as long as it takes to read. */
export function notify(text) {
  const notice = document.getElementById("notice");
  render(text && html`<p>${text}</p>`, notice);
  clearTimeout(noticeTimer);
  noticeTimer = setTimeout(() => render(null, notice), 3000 + 60 * text.length);
}
