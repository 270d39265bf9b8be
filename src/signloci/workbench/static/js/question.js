// The panel under the queue: candidates, function, confidence, and the way on.

import { NOTHING, UNNAMED } from "./answer.js";
import { capital, count, field, h, icon, kbd, keyButton, meter, select } from "./dom.js";
import { badge } from "./glosses.js";

const CERTAINTY_KEYS = { "not at all": "N", somewhat: "S", very: "V" };

function candidate(view, choice, number) {
  const chosen = view.answer.choice?.key === choice.key;
  const { confidence } = choice;
  const odds =
    confidence != null &&
    h("span.odds", {}, kbd(number), meter(confidence, 1), `${Math.round(100 * confidence)}%`);
  return h(
    "button.candidate",
    {
      "aria-pressed": chosen,
      "data-keep": choice.key,
      title: [choice.title, choice.reason].filter(Boolean).join("\n"),
      onclick: () => view.choose(choice),
    },
    h(
      "span.head",
      {},
      choice.chain && badge(choice.chain),
      h("strong", {}, choice.title),
      chosen && icon("check"),
      !odds && kbd(number),
    ),
    odds,
    choice.reason && h("span.reason", {}, choice.reason),
  );
}

/** In words, what saving will record. */
function summary(answer) {
  const { choice, signs, reached, words } = answer;
  const glosses = [
    ...new Set([...signs].sort((a, b) => a.isPoint - b.isPoint).map((sign) => sign.gloss)),
  ];
  const listed = glosses.slice(0, 2).join(", ") + (glosses.length > 2 ? "…" : "");
  const said = choice?.title ?? (listed || (words.length > 0 && UNNAMED.title));
  const details = [
    signs.size > 0 && count(signs.size, "sign"),
    words.length > 0 && count(words.length, "word"),
    reached.length > 1 && `merges ${reached.length} chains`,
  ].filter(Boolean);
  return h(
    "p.summary",
    { role: "status" },
    said ? h("strong", {}, said) : "Highlight the glosses that mean the same",
    details.map((text) => ` · ${text}`),
  );
}

function certainty(view) {
  const level = ([value, key]) => {
    const onclick = () => {
      view.change((answer) => (answer.certainty = answer.certainty === value ? "" : value));
      view.refocus();
    };
    return keyButton(capital(value), key, onclick, {
      "aria-pressed": view.answer.certainty === value,
    });
  };
  const levels = h("div.segments", {}, Object.entries(CERTAINTY_KEYS).map(level));
  return h(
    "div.field",
    { role: "group", "aria-label": "How confident are you?" },
    h("span", {}, "How confident are you?"),
    levels,
  );
}

function functionPicker(view) {
  const options = [
    ["", "Not set"],
    ...view.space.project.choices.function.map((name) => [name, capital(name)]),
  ];
  // After a choice with the mouse, the keys go back to the glosses.
  const note = (event) => (event.currentTarget.byMouse = event.type === "pointerdown");
  const onchange = ({ target }) => {
    view.change((answer) => (answer.function = target.value));
    if (target.byMouse) view.refocus();
  };
  const attributes = { onchange, onpointerdown: note, onkeydown: note, "data-keep": "function" };
  return field("Function", select(options, view.answer.function, attributes));
}

export function drawQuestion(view) {
  const { answer, point } = view;
  const other = (choice, key) =>
    keyButton(choice.title, key, () => view.choose(choice), {
      "aria-pressed": answer.choice?.key === choice.key,
    });
  const state = answer.touched
    ? "Not saved yet"
    : { done: "Answered", skipped: "Skipped" }[view.status(point)];
  const accepting = answer.choice?.isTop && !answer.touched;
  return [
    h(
      "div.row",
      {},
      h("h2", {}, "What does ", h("u", {}, point.gloss), " refer to?"),
      state && h("span.pill", {}, state),
      summary(answer),
    ),
    h(
      "div.candidates",
      { role: "group", "aria-label": answer.isSuggested ? "The model's suggestions" : "Referents" },
      answer.choices.map((choice, n) => candidate(view, choice, n + 1)),
      h(
        "div.others",
        {},
        keyButton("Another…", "R", () => view.pick()),
        other(UNNAMED, "U"),
        other(NOTHING, "0"),
      ),
    ),
    h(
      "div.row.bottom",
      {},
      functionPicker(view),
      certainty(view),
      h(
        "div.row.end",
        {},
        keyButton("Back", "B", () => view.back()),
        keyButton("Skip", "K", () => view.skip()),
        keyButton(accepting ? "Accept" : "Save", "↵", () => view.save(), { class: "primary" }),
      ),
    ),
  ];
}
