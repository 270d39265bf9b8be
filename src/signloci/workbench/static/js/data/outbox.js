// Edits on their way to the server, for any layer and transcript of one project.
//
// An edit waits in the browser's storage until the server says that it is on disk. Each layer's
// edits go one at a time, in order. The server counts an edit once, however often it is sent.

import { Store } from "../ui/html.js";
import { request, withQuery } from "./api.js";
import { browserStore } from "./storage.js";

const RETRY_MS = 1000;
const PATIENCE_MS = 30000;
/** Sending again would not help: the person must decide. */
const LASTING = [400, 404, 409, 413, 422];

function randomId() {
  const bytes = crypto.getRandomValues(new Uint8Array(12));
  return Array.from(bytes, (byte) => (byte % 36).toString(36)).join("");
}

const TAB = randomId();
let lastTime = 0;

/** Unique, and later ones sort later. */
function newKey() {
  lastTime = Math.max(lastTime + 1, Date.now());
  return `${lastTime}-${randomId()}`;
}

export class Outbox extends Store {
  #prefix;
  #decide;
  #isSending = false;
  #timer;
  edits = [];
  trouble = ""; // why edits cannot be saved just now
  isKept = true; // whether the browser could store them all
  view = null; // the open View, which hears of its own edits

  /** `decide(edit, refusal)` asks the person, and gives true to insist or false to drop the edit. */
  constructor(project, decide) {
    super();
    this.#prefix = `${project.id}:outbox:`;
    this.#decide = decide;
    const isMine = (edit) => project.owner || project.layers.some(({ id }) => id === edit.layer);
    this.#adopt(isMine);
    // A tab that closes leaves its edits to those that stay open.
    const farewell = `${project.id}:closed`;
    addEventListener("pagehide", () => this.edits.length && browserStore.set(farewell, TAB));
    addEventListener("storage", ({ key }) => key === farewell && this.#adopt(isMine));
  }

  #adopt(isMine) {
    const known = new Set(this.edits.map((edit) => edit.key));
    const stored = browserStore.keys(this.#prefix).map(browserStore.get);
    this.edits.push(...stored.filter((edit) => edit && isMine(edit) && !known.has(edit.key)));
    this.#sendAll();
  }

  /** `content` has the layer, transcript, version, intent, what was seen, and a title. */
  add(content) {
    const edit = { ...content, key: newKey(), tab: TAB };
    this.edits.push(edit);
    this.#keep(edit);
    this.#sendAll();
    return edit;
  }

  #keep(edit) {
    if (!browserStore.set(this.#prefix + edit.key, edit)) this.isKept = false;
  }

  #forget(edit) {
    this.edits = this.edits.filter((each) => each !== edit);
    browserStore.remove(this.#prefix + edit.key);
    this.isKept ||= !this.edits.length;
  }

  async #sendAll() {
    this.changed();
    if (this.#isSending) return;
    this.#isSending = true;
    clearTimeout(this.#timer);
    const troubles = new Map(); // by layer: one that is held up does not hold up the others
    const next = () => this.edits.find((edit) => !troubles.has(edit.layer));
    for (let edit = next(); edit; edit = next()) {
      const trouble = await this.#send(edit);
      if (trouble) troubles.set(edit.layer, trouble);
    }
    this.#isSending = false;
    this.trouble = [...troubles.values()][0] ?? "";
    if (this.trouble) this.#timer = setTimeout(() => this.#sendAll(), RETRY_MS);
    this.changed();
  }

  /** Gives the reason if the edit has to wait. */
  async #send(edit) {
    const { layer, transcript, key, tab, version, revision, before, force, intent } = edit;
    const view = this.view?.shows(edit) ? this.view : null;
    const query = view ? { since: view.beginEdit() } : { view: false };
    const path = withQuery(`/layers/${layer}/transcripts/${transcript}/edits`, query);
    const body = { key, tab, version, revision, before, force, intent };
    try {
      const reply = await request("POST", path, body, AbortSignal.timeout(PATIENCE_MS));
      this.#forget(edit);
      view?.endEdit(reply.view, edit);
    } catch (refusal) {
      view?.endEdit(refusal.body?.view);
      if (!LASTING.includes(refusal.status)) return refusal.message;
      await this.#settle(edit, refusal);
    }
    this.changed();
    return "";
  }

  async #settle(edit, refusal) {
    this.trouble = refusal.message;
    this.changed();
    if (await this.#decide(edit, refusal)) {
      edit.force = refusal.body.reason === "conflict";
      this.#keep(edit);
    } else {
      this.#forget(edit);
      this.view?.dropped(edit);
    }
    this.trouble = "";
  }
}
