// One layer's labels on one transcript, as the server's view gives them, and the way to edit them.
//
// The server alone decides whose label counts and what an entity is called. An edit is an intent;
// until the view has caught up with it, only its own words are laid over the view.

import { Store } from "../ui/html.js";
import { get, poll, withQuery } from "./api.js";
import { getTranscript } from "./early.js";
import { tabStore } from "./storage.js";
import { Transcript } from "./transcript.js";

const UNDO_STEPS = 200;
const PATCHED = ["signs", "points", "entities", "drafts"];
const NO_LABELS = {};

const pathOf = (layer, transcript) => `/layers/${layer}/transcripts/${transcript}/view`;

export async function loadView(app, layer, id) {
  const [transcript, labels] = await Promise.all([
    getTranscript(id).then((data) => new Transcript(data)),
    get(pathOf(layer.id, id)),
  ]);
  if (transcript.version !== labels.version) return loadView(app, layer, id);
  return new View(app.project, layer, transcript, app.outbox, labels);
}

class View extends Store {
  #outbox;
  #stamp;
  #revision;
  #counts; // of the points in each state, without the edits that are waiting
  #asking = null; // aborts the request for news that is under way
  #isEditing = false;
  #undrawn = []; // edits that are saved, but that the view does not show yet
  #stopPolling;
  signs = new Map();
  points = new Map();
  entities = new Map();
  drafts = new Map();
  trouble = ""; // why there is no news
  isOutdated = false; // the transcript has a newer version, or the layer's blindness has changed

  constructor(project, layer, transcript, outbox, first) {
    super();
    Object.assign(this, { layer, transcript, blind: Boolean(first.blind) });
    this.memory = `${project.id}:history:${layer.id}:${transcript.id}`;
    this.history = tabStore.get(this.memory) ?? { undo: [], redo: [] };
    this.#outbox = outbox;
    this.#take(first);
  }

  open() {
    this.#outbox.view = this;
    this.#stopPolling = poll(() => this.#askForNews());
  }

  close() {
    if (this.#outbox.view === this) this.#outbox.view = null;
    this.#stopPolling();
    this.#asking?.abort();
  }

  // Reading

  labels(sign) {
    return this.signs.get(sign.id) ?? NO_LABELS;
  }

  value(sign, field) {
    const set = this.waiting.findLast(
      ({ intent }) => intent.do === "set" && intent.sign === sign.id && intent.field === field,
    );
    return set?.intent.value ?? this.labels(sign)[field] ?? "";
  }

  /** Who gave a label: "given" or "accepted" in this layer, "file", "model", or "" for nobody. */
  by(sign, field) {
    return this.labels(sign).by?.[field] ?? "";
  }

  /** Who said what a sign refers to. In a file, a person answers a point by typing its referent. */
  linkedBy(sign) {
    const by = this.by(sign, "chain");
    const isTyped = this.point(sign).state === "done" && ["", "model"].includes(by);
    return isTyped ? this.by(sign, "referent") : by;
  }

  can(sign, action) {
    return this.labels(sign).can?.includes(action) ?? false;
  }

  entityOf(sign) {
    return this.entities.get(this.labels(sign).chain);
  }

  /** The entity that a target of an intent names, if it exists yet. */
  entityAt(target) {
    const id =
      this.signs.get(target.sign)?.chain ?? target.entity ?? this.signers.get(target.signer);
    return this.entities.get(id);
  }

  point(sign) {
    return this.points.get(sign.id) ?? NO_LABELS;
  }

  /** A function that gives each point's state: "open", "skipped" or "done". */
  states() {
    const expected = this.#expectedStates();
    return (point) => expected.get(point.id) ?? this.point(point).state ?? "open";
  }

  /** How many points are in each state. */
  tally() {
    const counts = { ...this.#counts };
    for (const [id, state] of this.#expectedStates()) {
      if (!this.points.has(id)) continue;
      counts[this.points.get(id).state] -= 1;
      counts[state] += 1;
    }
    return counts;
  }

  #expectedStates() {
    return new Map(this.waiting.flatMap((edit) => edit.states));
  }

  /** What the person sees as they begin an edit: some fields of some signs, and `others` as rows. */
  seen(signs = [], fields = [], others = []) {
    const rows = signs.flatMap((sign) =>
      fields.map((field) => [sign.id, field, this.value(sign, field)]),
    );
    return { revision: this.#revision, before: [...rows, ...others] };
  }

  // Editing

  shows(edit) {
    return edit.layer === this.layer.id && edit.transcript === this.transcript.id;
  }

  /** The edits of this version that the view does not show yet, oldest first. */
  get waiting() {
    const isHere = (edit) => this.shows(edit) && edit.version === this.transcript.version;
    const all = [...this.#undrawn, ...this.#outbox.edits.filter(isHere)];
    const undone = new Set(all.map(({ intent }) => intent.edit));
    return all.filter(({ key }) => !undone.has(key));
  }

  /**
   * `seen` is what the edit replaces, as the person saw it. `sign` is where undoing it leads.
   * `states` are [point id, state], so that the queue goes on without waiting for the server.
   */
  edit(title, intent, { seen = this.seen(), sign, states = [] } = {}) {
    this.history.redo = [];
    this.#send("undo", { title, sign: sign?.id, states }, intent, seen);
  }

  /** `direction` is "undo" or "redo". Gives {title, sign} of the step, if there was one. */
  step(direction) {
    const last = this.history[direction].pop();
    if (!last) return null;
    const reverse = { title: last.title, sign: last.sign, states: last.earlier };
    this.#send(
      direction === "undo" ? "redo" : "undo",
      reverse,
      { do: "undo", edit: last.key },
      this.seen(),
    );
    return last;
  }

  #send(stack, { title, sign, states }, intent, seen) {
    const stateOf = this.states();
    const earlier = states.map(([id]) => [id, stateOf({ id })]);
    const { id: transcript, version } = this.transcript;
    const content = { layer: this.layer.id, transcript, version, intent, ...seen, title, states };
    const { key } = this.#outbox.add(content);
    this.history[stack] = [...this.history[stack], { key, title, sign, earlier }].slice(
      -UNDO_STEPS,
    );
    tabStore.set(this.memory, this.history);
    this.changed();
  }

  /** The person gave up an edit that was refused. */
  dropped(edit) {
    for (const stack of ["undo", "redo"])
      this.history[stack] = this.history[stack].filter(({ key }) => key !== edit.key);
    tabStore.set(this.memory, this.history);
    this.changed();
  }

  // News. Only one request is under way at a time, so that patches arrive in order.

  /** Gives the stamp from which the edit's reply is to bring news. */
  beginEdit() {
    this.#asking?.abort();
    this.#isEditing = true;
    return this.#stamp;
  }

  endEdit(news, saved) {
    this.#isEditing = false;
    if (saved) this.#undrawn.push(saved);
    if (news) this.#take(news);
    else if (saved) setTimeout(() => this.#askForNews());
  }

  async #askForNews() {
    if (this.#isEditing || this.isOutdated) return;
    this.#asking?.abort();
    const { signal } = (this.#asking = new AbortController());
    const path = withQuery(pathOf(this.layer.id, this.transcript.id), { since: this.#stamp });
    const { news, refusal } = await get(path, signal).then(
      (news) => ({ news }),
      (refusal) => ({ refusal }),
    );
    if (signal.aborted) return;
    if (news) this.#take(news);
    else if (refusal.message !== this.trouble) {
      this.trouble = refusal.message;
      this.changed();
    }
  }

  #take(news) {
    const hasCaughtUp = !news.more && this.#undrawn.length > 0;
    if (news.more) setTimeout(() => this.#askForNews());
    if (news.stamp === this.#stamp && !hasCaughtUp && !this.trouble) return;
    this.trouble = "";
    this.isOutdated =
      news.version !== this.transcript.version || Boolean(news.blind) !== this.blind;
    if (this.isOutdated) return this.changed();
    for (const name of PATCHED) {
      if (news.whole) this[name].clear();
      for (const id in news[name]) {
        const entry = news[name][id];
        if (entry) this[name].set(id, name === "entities" ? completeEntity(id, entry) : entry);
        else this[name].delete(id);
      }
    }
    this.#counts = { open: 0, skipped: 0, done: 0 };
    for (const { state } of this.points.values()) this.#counts[state] += 1;
    this.#stamp = news.stamp;
    this.#revision = news.revision;
    this.signers = new Map(Object.entries(news.signers ?? {}));
    this.conflicts = news.conflicts ?? [];
    if (hasCaughtUp) this.#undrawn = [];
    this.changed();
  }
}

/** The server leaves out what is empty. */
function completeEntity(id, entry) {
  return { id, name: "", mentions: [], checked: [], glosses: [], ...entry };
}
