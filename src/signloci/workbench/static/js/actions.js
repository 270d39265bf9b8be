// What a person can do to labels. Each action is one edit, and so one step to undo.

import { randomId } from "./api.js";
import { nearest } from "./transcript.js";

export const newChainId = () => `h${randomId(7)}`;
export const given = (value) => [value, "given"];

/** Rows that put signs in a chain. Those that this layer has there already are left alone. */
export function joining(transcript, signs, id, origin = "given") {
  const isNew = (sign) => transcript.layer.get("chain", sign.at)?.[0] !== id;
  return signs.filter(isNew).map((sign) => ["chain", sign.at, [id, origin]]);
}

/** A point whose referent a person has decided is done in the queue. */
export const finishing = (sign) => (sign.isPoint ? [["status", sign.at, given("done")]] : []);

/** When a point moves to chain `id`, a noun that was marked only for its sake is unmarked. */
export function releasing(transcript, point, id) {
  const old = transcript.chainOf(point);
  if (!point.isPoint || !old || old.id === id || !transcript.byPerson("chain", point.at)) return [];
  const [noun, ...others] = transcript.checked(old).filter((sign) => sign !== point);
  if (!noun || noun.isPoint || others.length) return [];
  const isAllItSaid = old.signs.length === 2 || transcript.suggested("chain", noun.at) === old.id;
  return isAllItSaid ? [["chain", noun.at, null]] : [];
}

/** A signer's chain is called after the signer from its first sign on. */
export function namingSigner(transcript, id) {
  const signer = transcript.signers.find((each) => transcript.signerChain(each) === id);
  return signer !== undefined && !transcript.chains.has(id)
    ? [["chain_name", id, given(signer || "signer")]]
    : [];
}

/** The sign that shows what a chain is, so that a link to the chain is a link to something. */
function anchorOf(transcript, chain, near) {
  if (!chain) return [];
  const named = nearest(
    chain.signs.filter((sign) => sign.gloss === chain.name),
    near,
  );
  return named ? [named] : transcript.checked(chain).slice(0, 1);
}

export function putInChain(
  transcript,
  sign,
  id,
  anchors = anchorOf(transcript, transcript.chains.get(id), sign),
) {
  const rows = [
    ...releasing(transcript, sign, id),
    ...joining(transcript, [sign, ...anchors], id),
    ...namingSigner(transcript, id),
  ];
  transcript.layer.edit(`link ${sign.gloss}`, [...rows, ...finishing(sign)], sign.at);
}

/** The sign moves to the other's chain, unless it is a noun with a chain and the other has none. */
export function link(transcript, sign, other) {
  const own = sign.isPoint ? null : transcript.chainOf(sign);
  putInChain(transcript, sign, (transcript.chainOf(other) ?? own)?.id ?? newChainId(), [other]);
}

export function unlink(transcript, sign) {
  const rows = [
    ...releasing(transcript, sign, ""),
    ["chain", sign.at, given("")],
    ...finishing(sign),
  ];
  transcript.layer.edit(`unlink ${sign.gloss}`, rows, sign.at);
}

export function merge(transcript, chain, id, sign) {
  const signs = [...chain.signs, ...anchorOf(transcript, transcript.chains.get(id), sign)];
  const rows = [...joining(transcript, signs, id), ...namingSigner(transcript, id)];
  transcript.layer.edit(`merge ${chain.title}`, rows, sign.at);
}

export function split(transcript, chain, signs) {
  transcript.layer.edit(
    `split ${chain.title}`,
    joining(transcript, signs, newChainId()),
    signs[0].at,
  );
}

/** A name belongs to signs that a person put in the chain, so naming it vouches for one. */
export function rename(transcript, chain, name, sign) {
  const vouched = transcript.checked(chain).length
    ? []
    : joining(transcript, [sign], chain.id, "accepted");
  const rows = [["chain_name", chain.id, name ? given(name) : null], ...vouched];
  transcript.layer.edit(`name ${chain.title}`, rows, sign.at);
}

export function setLabel(transcript, sign, field, value) {
  transcript.layer.edit(`change ${sign.gloss}`, [[field, sign.at, given(value)]], sign.at);
}

/** Make the model's labels on some signs the person's own. */
export function accept(transcript, signs) {
  const rows = signs.flatMap((sign) => {
    const open = (field) => transcript.origin(field, sign.at) === "model";
    const taken = (field) => [field, sign.at, [transcript.value(field, sign.at), "accepted"]];
    const tags = ["function", "upos", "name"].filter(open).map(taken);
    if (!open("chain")) return tags;
    const chain = transcript.chainOf(sign);
    const linked = joining(
      transcript,
      [sign, ...anchorOf(transcript, chain, sign)],
      chain.id,
      "accepted",
    );
    return [...tags, ...linked, ...finishing(sign)];
  });
  transcript.layer.edit(
    `accept ${signs.length > 1 ? "an utterance" : signs[0].gloss}`,
    rows,
    signs[0].at,
  );
}
