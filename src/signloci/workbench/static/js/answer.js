// The answer to one point of the queue, while it is being put together.

import { finishing, given, joining, namingSigner, newChainId, releasing } from "./actions.js";
import { signerName } from "./dom.js";
import { nearest } from "./transcript.js";

const CHOICES = 4;
export const NOTHING = { key: "nothing", title: "No referent", id: "" };
export const UNNAMED = { key: "unnamed", title: "Not named" };

/** A choice is a chain to join (`id`), a sign to join (`anchor`), or both. */
export function chainChoice(transcript, chain, point) {
  const nouns = chain.signs.filter((sign) => !sign.isPoint);
  const named = nouns.filter((sign) => sign.gloss === chain.name);
  const anchor = nearest(named.length ? named : nouns, point);
  return { key: `chain ${chain.id}`, id: chain.id, title: chain.title, anchor, chain };
}

function signChoice(transcript, anchor, point) {
  const chain = transcript.chainOf(anchor);
  if (chain) return { ...chainChoice(transcript, chain, point), anchor };
  return { key: `sign ${anchor.at}`, title: anchor.gloss, anchor };
}

export function signerChoice(transcript, signer) {
  const id = transcript.signerChain(signer);
  const chain = transcript.chains.get(id);
  return { key: `chain ${id}`, id, title: chain?.title ?? signerName(signer), chain };
}

/** What the model chose, wherever the person has since moved the sign that names it. */
function modelChoice(transcript, point, link) {
  const id = transcript.suggested("chain", point.at);
  if (!id) return NOTHING;
  const name = transcript.originalNames.get(id);
  if (name && transcript.signers.includes(name)) return signerChoice(transcript, name);
  const named = transcript.originals.get(id).filter((sign) => !sign.isPoint && sign.gloss === name);
  const antecedent = transcript.signs[link?.antecedent];
  const anchor = antecedent?.isPoint === false ? antecedent : (nearest(named, point) ?? antecedent);
  if (anchor) return signChoice(transcript, anchor, point);
  const chain = transcript.chains.get(id);
  return chain ? chainChoice(transcript, chain, point) : UNNAMED;
}

function suggestedChoices(transcript, point) {
  const link = transcript.model.links[point.at];
  if (!link && !transcript.suggested("chain", point.at)) return [];
  const { confidence, reason } = link ?? {};
  const others = (link?.others ?? []).map((other) => {
    const sign = transcript.signs[other.sign];
    return {
      ...signChoice(transcript, sign, point),
      confidence: other.confidence,
      reason: other.reason,
    };
  });
  return [{ ...modelChoice(transcript, point, link), confidence, reason, isTop: true }, ...others];
}

/** With no suggestions: the signers, and the chains that people mentioned last. */
function plainChoices(transcript, point) {
  const signers = [point.signer, ...transcript.signers].map((name) =>
    signerChoice(transcript, name),
  );
  const recent = transcript.signs
    .slice(Math.max(0, point.at - 300), point.at)
    .filter((sign) => transcript.byPerson("chain", sign.at) && transcript.chainOf(sign))
    .map((sign) => transcript.chainOf(sign));
  const chains = [...new Set(recent.reverse())].slice(0, 2 * CHOICES);
  return [
    ...signers,
    ...chains.map((chain) => ({
      ...chainChoice(transcript, chain, point),
      reason: "Mentioned earlier",
    })),
  ];
}

export class Answer {
  signs = new Set(); // highlighted
  choice = null; // null once the person highlights for themselves
  touched = false;
  #isOffered = false; // the suggestion is showing, and the person has not taken it up
  #removed = new Set(); // taken out of a chain that is otherwise still highlighted
  #keptId = null; // of a chosen chain that has no sign to highlight, such as a new signer's

  constructor(transcript, point) {
    Object.assign(this, { transcript, point });
    const suggested = suggestedChoices(transcript, point);
    const all = suggested.length ? suggested : plainChoices(transcript, point);
    this.isSuggested = suggested.length > 0;
    this.choices = all
      .filter((one, n) => all.findIndex((each) => each.key === one.key) === n)
      .slice(0, CHOICES);
    this.function = transcript.value("function", point.at);
    this.certainty = transcript.value("certainty", point.at);
    this.words = JSON.parse(transcript.value("words", point.at) || "[]");
    if (transcript.byPerson("chain", point.at)) this.#resume();
    else if (suggested.length) {
      this.choose(suggested[0]);
      this.#isOffered = true;
    }
  }

  #resume() {
    const chain = this.transcript.chainOf(this.point);
    this.choose(
      chain ? { ...chainChoice(this.transcript, chain, this.point), anchor: null } : NOTHING,
    );
  }

  /** Highlights all that saving will vouch for: the chain's checked signs, and its name. */
  choose(choice) {
    this.choice = choice;
    this.signs = new Set([choice.anchor, ...this.transcript.checked(choice.chain)].filter(Boolean));
    this.signs.delete(this.point);
    this.#isOffered = false;
    this.#removed.clear();
    this.#keptId = (!this.signs.size && choice.id) || null;
  }

  #mates(sign) {
    const checked = this.transcript.byPerson("chain", sign.at) && this.transcript.chainOf(sign);
    return checked
      ? this.transcript.checked(checked).filter((mate) => mate !== this.point)
      : [sign];
  }

  /** A sign brings the rest of its chain, which goes again with the last of them on screen. */
  toggle(sign, isOnScreen) {
    const mates = this.#mates(sign);
    if (this.signs.delete(sign)) {
      const held = mates.some((mate) => this.signs.has(mate) && isOnScreen(mate));
      if (held) this.#removed.add(sign);
      else for (const mate of mates) this.signs.delete(mate);
    } else {
      // Highlighting replaces an untouched suggestion, so that a wrong one is never merged in.
      const isElsewhere =
        this.choice?.chain !== this.transcript.chainOf(sign) || !this.choice?.chain;
      if (this.#isOffered && isElsewhere) this.choose(UNNAMED);
      for (const mate of mates) this.signs.add(mate);
    }
    this.choice = null;
    this.#isOffered = false;
  }

  toggleWord(word) {
    const others = this.words.filter((each) => `${each}` !== `${word}`);
    this.words = others.length < this.words.length ? others : [...others, word];
    this.words.sort((a, b) => a[0] - b[0] || a[2] - b[2]);
  }

  /** The people's chains that the highlights reach: saving makes them one. */
  get reached() {
    const { transcript } = this;
    const checked = [...this.signs].filter((sign) => transcript.byPerson("chain", sign.at));
    return [...new Set(checked.map((sign) => transcript.chainOf(sign)).filter(Boolean))];
  }

  #chainId() {
    const { transcript, choice } = this;
    if (choice) return choice.id ?? newChainId();
    const unchecked = [...this.signs]
      .map((sign) => transcript.chainOf(sign))
      .find((chain) => chain && transcript.checked(chain).every((sign) => sign === this.point));
    return this.#keptId ?? (this.reached[0] ?? unchecked)?.id ?? newChainId();
  }

  /** A point that is taken out goes back into the queue; any other sign is in no chain. */
  #removals() {
    const { transcript, reached } = this;
    const isOut = (sign) => !this.signs.has(sign) && reached.includes(transcript.chainOf(sign));
    return [...this.#removed].filter(isOut).flatMap((sign) => {
      const reopens = sign.isPoint && !transcript.file.values.chain?.[sign.at];
      return reopens
        ? [
            ["chain", sign.at, null],
            ["status", sign.at, null],
          ]
        : [["chain", sign.at, given("")]];
    });
  }

  save() {
    const { transcript, point } = this;
    const id = this.#chainId();
    const accepted = this.choices[0]?.isTop && this.choice?.key === this.choices[0].key;
    const hasFunction = this.function || transcript.value("function", point.at);
    const functionOrigin =
      this.function === transcript.suggested("function", point.at) ? "accepted" : "given";
    const rows = [
      ...this.#removals(),
      ...joining(transcript, [point, ...this.signs], id, accepted ? "accepted" : "given"),
      ...namingSigner(transcript, id),
      ...(hasFunction ? [["function", point.at, [this.function, functionOrigin]]] : []),
      ["certainty", point.at, this.certainty ? given(this.certainty) : null],
      ["words", point.at, this.words.length ? given(JSON.stringify(this.words)) : null],
      ...finishing(point),
    ];
    transcript.layer.edit(
      `answer ${point.gloss}`,
      [...releasing(transcript, point, id), ...rows],
      point.at,
    );
  }
}
