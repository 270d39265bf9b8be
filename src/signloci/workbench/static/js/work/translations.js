// The model's drafts of translations, to accept or correct beside the video.

import { Check, Empty, IconButton, Meter, Pager, Pill } from "../ui/controls.js";
import { html, useState } from "../ui/html.js";
import { languageName } from "../ui/text.js";
import { Who, glossOf } from "./lines.js";
import { TypedLabel } from "./typing.js";

const PAGE = 40;

/** Each draft in the transcript's order, with what is on its way to the server laid over it. */
function draftsOf(view) {
  const sent = view.waiting.map(({ intent }) => intent).filter((intent) => intent.do === "draft");
  return view.transcript.utterances.flatMap((utterance) =>
    Object.entries(view.drafts.get(utterance.key) ?? {}).map(([language, { text = "", by }]) => {
      const own = sent.findLast(
        (each) => each.utterance === utterance.key && each.language === language,
      );
      const isChecked = Boolean(own) || by !== "model";
      return {
        id: `${utterance.key} ${language}`,
        utterance,
        language,
        text: own?.text ?? text,
        isChecked,
      };
    }),
  );
}

function Draft({ space, draft: { utterance, language, text, isChecked } }) {
  const { view, player, transcript } = space;
  const signs = utterance.lines.flatMap((line) => line.signs);
  const glosses = signs.map((sign) => glossOf(sign, space.showsSecondGlosses)).join(" ");
  const play = () => signs.length > 0 && player.playUtterance(signs[0]);
  const begin = () => {
    const seen = view.seen([], [], [[utterance.key, `draft:${language}`, text]]);
    const intent = { do: "draft", utterance: utterance.key, language };
    return (typed) =>
      view.edit("translate an utterance", { ...intent, text: typed }, { seen, sign: signs[0] });
  };
  const accept = () => begin()(text);
  const goOn = (box, isSaved) => {
    if (!isSaved && !isChecked) accept();
    box.closest(".draft").nextElementSibling?.querySelector("textarea").focus();
  };
  return html`
    <div class="line draft">
      <${Who} transcript=${transcript} line=${utterance.lines[0]} />
      <div class="said stack">
        <p class="glossed">${glosses}</p>
        ${Object.values(utterance.translations).map((each) => html`<p class="muted" dir="auto">${each}</p>`)}
        <${TypedLabel} tag="textarea" space=${space} value=${text} lang=${language} rows="2"
          aria-label="${languageName(language)} for ${glosses}" onFocus=${play}
          begin=${begin} onEnter=${goOn} />
        <div class="row">
          <${IconButton} icon="play" label="Play the utterance" onClick=${play} />
          <span class="muted small">${languageName(language)}</span>
          <div class="row end">
            ${
              isChecked
                ? html`<${Pill} tone="done" icon="check">Checked<//>`
                : html`<${Pill}>Model's draft<//>
                  <button onClick=${accept}>Accept</button>`
            }
          </div>
        </div>
      </div>
    </div>`;
}

export function Translations({ space }) {
  const [first, setFirst] = useState(0);
  // Chosen when the box is ticked, so that a draft does not vanish as it is corrected.
  const [only, setOnly] = useState(null);
  const all = draftsOf(space.view);
  if (!all.length) return html`<${Empty} icon="pencil" title="This transcript has no drafts" />`;
  const open = all.filter((draft) => !draft.isChecked);
  const shown = only ? all.filter((draft) => only.has(draft.id)) : all;
  const narrow = (isOn) => {
    setOnly(isOn ? new Set(open.map((draft) => draft.id)) : null);
    setFirst(0);
  };
  const done = all.length - open.length;
  return html`
    <div class="toolbar">
      <div class="progress">
        <strong>Drafts</strong>
        <${Meter} done=${done} total=${all.length} />
        <span class="muted">${done} of ${all.length} checked</span>
      </div>
      <${Check} checked=${Boolean(only)} onTick=${narrow}>Only those not checked<//>
    </div>
    <div class="scroll pages" key=${first}>
      ${shown
        .slice(first, first + PAGE)
        .map((draft) => html`<${Draft} key=${draft.id} space=${space} draft=${draft} />`)}
    </div>
    <div class="dock">
      <div class="row">
        <p class="muted grow">Enter saves or accepts a draft, and goes on. Esc gives up your typing.</p>
        <${Pager} first=${first} size=${PAGE} total=${shown.length} onTurn=${setFirst} />
      </div>
    </div>`;
}
