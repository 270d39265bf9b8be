// Lists of chains: the panel beside the transcript, and the dialogs that pick, name and split one.

import {
  clock,
  count,
  dialog,
  field,
  form,
  h,
  redraw,
  signerName,
  submitButton,
  tidy,
} from "./dom.js";
import { badge } from "./glosses.js";
import { nearest } from "./transcript.js";

const SHOWN = 60;

export const fold = (text) => text.normalize("NFD").replace(/\p{M}/gu, "").toLowerCase();

/** A list with a box that narrows it. `entries()` gives chains, and signers who have none yet. */
function chainList(transcript, entries, onpick) {
  const list = h("ul.chain-list");
  const row = (entry) => {
    const size =
      entry.signs &&
      `${count(entry.signs.length, "sign")}, ${transcript.checked(entry).length} checked`;
    const content = [
      entry.signs && badge(entry),
      h("strong", {}, entry.title),
      h("span.muted", {}, size),
    ];
    return h(
      "li",
      {},
      h("button.quiet", { onclick: () => onpick(entry), "data-keep": entry.id }, content),
    );
  };
  const refresh = () => {
    const wanted = fold(input.value.trim());
    const found = entries().filter((entry) =>
      fold(`${entry.number ?? ""} ${entry.title}`).includes(wanted),
    );
    const note =
      found.length > SHOWN
        ? `${found.length - SHOWN} more: type to find them.`
        : !found.length && "No chains.";
    redraw(list, found.slice(0, SHOWN).map(row), note && h("li.muted", {}, note));
  };
  const onkeydown = (event) => {
    const stops = [input, ...list.querySelectorAll("button")];
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (step) stops[stops.indexOf(event.target) + step]?.focus();
    else if (event.key === "Enter" && event.target === input) stops[1]?.click();
    else return;
    event.preventDefault();
  };
  const input = h("input", {
    type: "search",
    placeholder: "Find a chain",
    "aria-label": "Find a chain",
    oninput: refresh,
  });
  return { element: h("div.chains", { onkeydown }, input, list), refresh };
}

export function chainPanel(transcript, onpick) {
  const longestFirst = () =>
    [...transcript.chains.values()].sort((a, b) => b.signs.length - a.signs.length);
  return chainList(transcript, longestFirst, onpick);
}

/** Gives a chain, or {id, signer} for a signer with no chain yet. The nearest come first. */
export function pickChain(transcript, title, sign, except) {
  const distance = (chain) => Math.abs(nearest(chain.signs, sign).at - sign.at);
  const chains = [...transcript.chains.values()]
    .filter((chain) => chain.id !== except?.id)
    .map((chain) => [distance(chain), chain])
    .sort((a, b) => a[0] - b[0])
    .map(([, chain]) => chain);
  const signers = transcript.signers
    .map((signer) => ({ id: transcript.signerChain(signer), signer, title: signerName(signer) }))
    .filter(({ id }) => !transcript.chains.has(id));
  return dialog(title, (close) => {
    const list = chainList(transcript, () => [...signers, ...chains], close);
    list.refresh();
    return list.element;
  });
}

export function askName(chain) {
  return dialog(`Name chain ${chain.number}`, (close) => {
    const input = h("input", {
      name: "name",
      value: chain.name,
      maxlength: 200,
      onfocus: () => input.select(),
    });
    return form(
      (data) => close(tidy(data.get("name"))),
      field("Name", input),
      submitButton("Save the name"),
    );
  });
}

/** Gives the signs to move out. Those from `from` onwards are ticked to begin with. */
export function askSplit(transcript, chain, from) {
  const row = (sign) => {
    const box = h("input", {
      type: "checkbox",
      name: "sign",
      value: sign.at,
      checked: sign.at >= from.at,
    });
    const where = `${sign.start == null ? "" : clock(sign.start)} ${sign.line.signs.map((each) => each.gloss).join(" ")}`;
    return h("label.check", {}, box, h("strong", {}, sign.gloss), h("span.muted.clip", {}, where));
  };
  return dialog(`Split ${chain.title}`, (close) =>
    form(
      (data) => close(data.getAll("sign").map((at) => transcript.signs[at])),
      h("p.muted", {}, "The ticked signs move to a new chain."),
      h("div.tall", {}, chain.signs.map(row)),
      submitButton("Split"),
    ),
  );
}
