// One person's labels on one transcript: what is saved, what is on its way, and undo.
//
// A label is [value, origin] or null. An edit shows at once and waits in the browser's storage
// until the server says that it is on disk. Edits go one at a time, in order.

import { browserStore, randomId, request, tabStore } from "./api.js";

const POLL_MS = 3000;
const RETRY_MS = 1000;
const PATIENCE_MS = 10000;
const UNDO_STEPS = 200;

const same = (a, b) => a?.[0] === b?.[0] && a?.[1] === b?.[1];
export const outbox = (project, layer, transcript) => `${project}:edit:${layer}:${transcript}:`;

let lastStamp = 0;

/** Unique, and later ones sort later. */
function newKey() {
  lastStamp = Math.max(lastStamp + 1, Date.now());
  return `${lastStamp}-${randomId(12)}`;
}

/** Sends "change" when labels change, "status" when saving does, and "stuck" to ask the user. */
export class Layer extends EventTarget {
  #saved = new Map(); // field -> item -> label
  #waiting = new Map(); // likewise
  #revision = 0;
  #busy = false;
  #closed = false;
  #timer;
  pending = [];
  trouble = ""; // why nothing can be saved just now
  stuck = null; // the refusal of the first pending edit

  constructor(project, about, transcript, news) {
    super();
    Object.assign(this, { id: about.id, name: about.name, final: about.final, blind: news.blind });
    this.path = `/layers/${about.id}/transcripts/${transcript}`;
    this.outbox = outbox(project, about.id, transcript);
    this.history = tabStore.get(this.outbox) ?? { undo: [], redo: [] };
    this.pending = browserStore.keys(this.outbox).map(browserStore.get).filter(Boolean);
    this.#take(news);
    this.#changed();
    this.#later(this.pending.length ? 0 : POLL_MS);
  }

  get(field, item) {
    const waiting = this.#waiting.get(field)?.[item];
    return waiting === undefined ? this.saved(field, item) : waiting;
  }

  /** [item, value] for every label of one field. */
  values(field) {
    const labels = { ...this.#saved.get(field), ...this.#waiting.get(field) };
    return Object.keys(labels)
      .filter((item) => labels[item])
      .map((item) => [item, labels[item][0]]);
  }

  saved(field, item) {
    return this.#saved.get(field)?.[item] ?? null;
  }

  /** `wanted` is a list of [field, item, label]; `sign` is where undoing it takes the user. */
  edit(title, wanted, sign) {
    const last = new Map(wanted.map((row) => [`${row[0]} ${row[1]}`, row]));
    const changes = [...last.values()]
      .map(([field, item, after]) => ({
        field,
        item: `${item}`,
        before: this.get(field, item),
        after,
      }))
      .filter((change) => !same(change.before, change.after));
    if (!changes.length) return;
    this.history.redo = [];
    this.#queue({ title: title.slice(0, 200).toWellFormed(), sign, changes }, "undo");
  }

  /** `direction` is "undo" or "redo". Gives the edit that it made, if there was one to make. */
  step(direction) {
    const last = this.history[direction].pop();
    if (!last) return null;
    const changes = last.changes.map((each) => ({
      ...each,
      before: each.after,
      after: each.before,
    }));
    return this.#queue({ ...last, changes }, direction === "undo" ? "redo" : "undo");
  }

  #queue(content, stack) {
    const edit = { ...content, key: newKey() };
    browserStore.set(this.outbox + edit.key, edit);
    this.pending.push(edit);
    this.history[stack] = [...this.history[stack], edit].slice(-UNDO_STEPS);
    this.#pump();
    this.#changed();
    return edit;
  }

  /** The changes of the stuck edit that would overwrite somebody else's. */
  get clashes() {
    return this.pending[0].changes.filter(({ field, item, before, after }) => {
      const saved = this.saved(field, item);
      return !same(saved, before) && !same(saved, after);
    });
  }

  /** Send the stuck edit again over what is there now, or else drop it. */
  unstick(insist) {
    const edit = this.pending[0];
    if (insist) {
      for (const change of edit.changes) change.before = this.saved(change.field, change.item);
      browserStore.set(this.outbox + edit.key, edit);
    } else {
      browserStore.remove(this.outbox + this.pending.shift().key);
      for (const stack of ["undo", "redo"]) {
        this.history[stack] = this.history[stack].filter((each) => each.key !== edit.key);
      }
    }
    this.stuck = null;
    this.#pump();
    this.#changed();
  }

  /** Stop asking for news. Edits on their way are still sent. */
  close() {
    this.#closed = true;
    this.keepHistory();
  }

  keepHistory() {
    tabStore.set(this.outbox, this.history);
  }

  #take({ revision, labels, blind }) {
    this.#revision = revision;
    for (const [field, item, label] of labels) place(this.#saved, field, item, label);
    if (blind !== this.blind) this.dispatchEvent(new Event("blindness"));
  }

  #changed() {
    this.#waiting = new Map();
    for (const { changes } of this.pending) {
      for (const { field, item, after } of changes) place(this.#waiting, field, item, after);
    }
    this.dispatchEvent(new Event("change"));
    this.dispatchEvent(new Event("status"));
  }

  #later(ms) {
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => this.#pump(), ms);
  }

  async #pump() {
    const edit = this.pending[0];
    if (this.#busy || this.stuck || (this.#closed && !edit)) return;
    if (!edit && document.hidden) return this.#later(POLL_MS);
    this.#busy = true;
    try {
      await this.#exchange(edit);
      this.trouble = "";
    } catch (refusal) {
      this.#refused(edit, refusal);
    }
    this.#busy = false;
    this.dispatchEvent(new Event("status"));
    if (this.trouble) return this.#closed || this.#later(RETRY_MS);
    return this.pending.length ? this.#pump() : this.#later(POLL_MS);
  }

  async #exchange(edit) {
    const path = `${this.path}/${edit ? "edits" : "labels"}?since=${this.#revision}`;
    const news = await request(edit ? "POST" : "GET", path, edit, AbortSignal.timeout(PATIENCE_MS));
    const expected = ([field, item, label]) => same(this.get(field, item), label);
    const surprising = !news.labels.every(expected) || (edit && !news.labels.length);
    if (edit) browserStore.remove(this.outbox + this.pending.shift().key);
    this.#take(news);
    if (surprising || this.pending.length) this.#changed();
    else this.#waiting = new Map();
  }

  #refused(edit, refusal) {
    const lasting = edit && [400, 404, 409, 413].includes(refusal.status);
    this.trouble = lasting ? "" : refusal.message;
    if (!lasting) return;
    if (refusal.status === 409) this.#take(refusal.body);
    this.stuck = refusal;
    this.#changed();
    this.dispatchEvent(new Event("stuck"));
  }
}

function place(labels, field, item, label) {
  if (!labels.has(field)) labels.set(field, Object.create(null));
  labels.get(field)[item] = label;
}
