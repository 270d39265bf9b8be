// The table of agreement between each two annotators.

import { count, h } from "./dom.js";

const KAPPAS = { upos: "Part of speech κ", function: "Function κ", name: "Names κ" };

function figure(value, decimals, basis) {
  if (value == null) return h("td.muted", {}, "None yet");
  return h(
    "td",
    {},
    h("strong", {}, value.toFixed(decimals)),
    basis && h("span.muted.small", {}, basis),
  );
}

/** `names` has each layer's name by its id. A kind of tag that no two people gave is left out. */
export function drawScores(pairs, names) {
  const tags = Object.keys(KAPPAS).filter((field) =>
    pairs.some(({ scores }) => scores.tags[field].signs),
  );
  const titles = ["Agreement", "MUC", "CoNLL mean", ...tags.map((field) => KAPPAS[field])];
  const row = ({ layers, scores }) =>
    h(
      "tr",
      {},
      h("th", { scope: "row" }, layers.map((id) => names.get(`${id}`)).join(" and ")),
      figure(scores.muc, 1, count(scores.points, "point")),
      figure(scores.conll, 1),
      tags.map((field) =>
        figure(scores.tags[field].kappa, 2, count(scores.tags[field].signs, "sign")),
      ),
    );
  const head = h(
    "tr",
    {},
    titles.map((title) => h("th", { scope: "col" }, title)),
  );
  return h("table", {}, h("thead", {}, head), h("tbody", {}, pairs.map(row)));
}
