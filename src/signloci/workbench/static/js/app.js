// The state of the whole page: the project, whose layer this is, and what the address shows.

import { readAddress, writeAddress, addressOf } from "./data/address.js";
import { Refusal, getProject, poll } from "./data/api.js";
import { Outbox } from "./data/outbox.js";
import { loadView } from "./data/view.js";
import { askLayer, finalLayer, rememberLayer, rememberedLayer } from "./home/layers.js";
import { ask, confirm, notify } from "./ui/dialogs.js";
import { Store } from "./ui/html.js";
import { askAboutRefusal } from "./work/saving.js";
import { Space } from "./work/space.js";

export class App extends Store {
  #routing = Promise.resolve();
  #layerId;
  #asked = 0;
  #answered = 0;
  project = null;
  address = null; // as shown
  space = null; // the open transcript
  trouble = ""; // why the project cannot be loaded
  isSwitching = false; // to another layer, while the last one is still shown
  adding = null; // {name, done, total} while files are being sent
  added = []; // what became of the files that were dropped last

  start() {
    addEventListener("hashchange", ({ newURL }) => this.route({ hash: new URL(newURL).hash }));
    addEventListener("beforeunload", (event) => {
      if (this.outbox?.edits.length || this.space?.unsaved || this.adding) event.preventDefault();
    });
    poll(() => this.address && !this.space && this.refresh());
    this.route();
  }

  /** The layer that the person chose. Compare works in the final layer instead. */
  get layer() {
    return this.project.layers.find(({ id }) => id === this.#layerId);
  }

  /** The layers that have not been removed. */
  get layers() {
    return this.project.layers.filter((layer) => !layer.removed);
  }

  /** Comparing would show a blind annotator the others' labels. */
  get mayCompare() {
    return this.project.owner && (this.layer.final || !this.layer.blind);
  }

  async refresh() {
    const turn = ++this.#asked;
    const shown = JSON.stringify([this.project, this.trouble]);
    try {
      const project = { transcripts: [], layers: [], progress: [], ...(await getProject()) };
      if (turn < this.#answered) return; // a later answer came first
      this.#answered = turn;
      Object.assign(this, { project, trouble: "" });
    } catch (refusal) {
      this.trouble = refusal.message;
      throw refusal;
    } finally {
      if (JSON.stringify([this.project, this.trouble]) !== shown) this.changed();
    }
  }

  /** Show what an address says, one change at a time. If it fails, the page stays as it was. */
  route({ hash = location.hash, reopen = false } = {}) {
    this.#routing = this.#routing
      .then(() => this.#show(hash, reopen))
      .catch((error) => {
        if (!(error instanceof Refusal)) return reportError(error);
        if (!this.address) this.trouble = error.message;
        else if (!reopen) {
          this.#stay();
          notify(error.message);
        }
      })
      .then(() => this.changed());
    return this.#routing;
  }

  go(address) {
    writeAddress(address, { isStep: true });
    return this.route();
  }

  /** A dialog about the project. It opens at once, so that no typing is taken for shortcuts. */
  ask(title, Content, options) {
    this.refresh();
    return ask(title, Content, { app: this, ...options });
  }

  async switchLayer() {
    if (!(await this.mayLeave())) return;
    const layer = await askLayer(this);
    if (!layer) return;
    this.isSwitching = true;
    try {
      await this.#enter(layer);
      // The queue begins at this person's own next point.
      const { page, transcript } = this.space ?? {};
      if (page === "points" || (page === "compare" && !layer.final))
        writeAddress(addressOf(transcript.id));
      await this.route({ reopen: true });
    } finally {
      this.isSwitching = false;
    }
  }

  async mayLeave() {
    const unsaved = this.space?.unsaved;
    if (!unsaved) return true;
    const text = `You began ${unsaved} in this transcript, and did not save.`;
    return confirm("Leave without saving?", text, "Leave", "Stay");
  }

  #stay() {
    writeAddress(this.space?.address ?? this.address.hash);
  }

  async #enter(layer) {
    rememberLayer(this.project, layer);
    await this.refresh();
    this.#layerId = layer.id;
  }

  async #begin() {
    await this.refresh();
    this.outbox ??= new Outbox(this.project, (edit, refusal) =>
      askAboutRefusal(this.project, edit, refusal),
    );
    this.#layerId = rememberedLayer(this)?.id;
    if (!this.layer) await this.#enter(await askLayer(this, { insist: true }));
    const [only, second] = this.project.transcripts;
    if (!location.hash) writeAddress(only && !second ? addressOf(only.id) : "#/");
  }

  async #show(wanted, reopen) {
    const isFirst = !this.address;
    if (isFirst) await this.#begin();
    const address = readAddress((!reopen && wanted) || location.hash);
    if (address.page === "compare" && !this.mayCompare) address.page = "points";
    const isComparing = address.page === "compare";
    const { space } = this;
    const isSame =
      space?.transcript.id === address.transcript &&
      (isComparing ? space?.layer.final : space?.layer.id === this.layer.id);
    if (reopen || !isSame) {
      if (!reopen && !(await this.mayLeave())) return this.#stay();
      if (!isFirst && (space || address.transcript)) await this.refresh();
      const view = await this.#load(address.transcript, isComparing);
      // A new version opens unasked, so the person may have gone on working while it loaded.
      if (reopen && view && view.layer.id === space?.layer.id) {
        if (space.unsaved) return;
        address.sign = space.state.sign?.id;
      }
      space?.close();
      this.space = view && new Space(this, view);
    }
    this.address = address;
    if (this.space) this.space.show(address.page, address.sign);
    else writeAddress(address.hash); // a transcript may have written its own since
  }

  /** Gives null if there is no such transcript. */
  async #load(transcript, isComparing) {
    if (!this.project.transcripts.some(({ id }) => id === transcript)) return null;
    return loadView(this, isComparing ? await finalLayer(this) : this.layer, transcript);
  }
}
