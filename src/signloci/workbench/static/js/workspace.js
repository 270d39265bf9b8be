// One transcript open in one layer: its three views, the stage beside them, and the keyboard.

import { get } from "./api.js";
import { CompareView } from "./compare.js";
import { h, iconButton, notify, put } from "./dom.js";
import { handleKey, showKeys } from "./keys.js";
import { Layer } from "./layer.js";
import { Player } from "./player.js";
import { PointsView } from "./points.js";
import { TranscriptView } from "./reader.js";
import { askAboutStuck, saveStatus } from "./saving.js";
import { Stage } from "./stage.js";
import { Transcript } from "./transcript.js";

export const VIEWS = {
  points: ["Points", PointsView],
  transcript: ["Transcript", TranscriptView],
  compare: ["Compare", CompareView],
};

/** A blind layer's page never asks for suggestions, and the server would not give them. */
export async function openWorkspace(project, about, id) {
  const path = `/layers/${about.id}/transcripts/${id}`;
  const asked = [
    get(`/transcripts/${id}`),
    get(`${path}/labels`),
    about.blind ? null : get(`${path}/suggestions`),
  ];
  const [data, news, suggestions] = await Promise.all(asked);
  const layer = new Layer(project.id, about, id, news);
  return new Workspace(project, id, new Transcript(data.transcript, suggestions, layer), data);
}

class Workspace {
  #views = {};
  #listening = new AbortController();

  constructor(project, id, transcript, data) {
    Object.assign(this, {
      project,
      id,
      transcript,
      layer: transcript.layer,
      player: new Player(transcript),
    });
    this.stage = new Stage(this, data);
    this.status = saveStatus(this.layer);
    this.undo = iconButton("undo", "Undo", () => this.#step("undo"));
    this.redo = iconButton("redo", "Redo", () => this.#step("redo"));
    this.tools = [
      this.status.label,
      this.undo,
      this.redo,
      iconButton("keys", "Keyboard", () => showKeys(this.#keys)),
    ];
    this.holder = h("div.holder");
    this.element = h("main.workspace", {}, this.status.banner, this.holder, this.stage.element);
    const on = (target, type, action) =>
      target.addEventListener(type, action, { signal: this.#listening.signal });
    on(transcript, "change", () => this.#refresh());
    on(this.layer, "stuck", () => askAboutStuck(transcript));
    on(this.layer, "blindness", () => location.reload());
    on(document, "keydown", (event) => handleKey(event, this.#keys));
    on(window, "pagehide", () => this.layer.keepHistory());
    on(
      window,
      "beforeunload",
      (event) => (this.layer.pending.length || this.hasUnsaved) && event.preventDefault(),
    );
    on(matchMedia("(prefers-color-scheme: dark)"), "change", () => this.stage.refresh());
    this.#showHistory();
  }

  get hasUnsaved() {
    return Object.values(this.#views).some((view) => view.hasUnsaved);
  }

  get #keys() {
    return {
      "This view": this.view.keys,
      Video: this.stage.keys,
      Everywhere: [
        ["Ctrl+Z", "Undo", () => this.#step("undo")],
        ["Ctrl+Shift+Z Ctrl+Y", "Redo", () => this.#step("redo")],
        ["?", "Show these keys", () => showKeys(this.#keys)],
      ],
    };
  }

  address(view) {
    return `#/${this.id}/${view}`;
  }

  show(name) {
    this.view = this.#views[name] ??= new VIEWS[name][1](this);
    put(this.holder, this.view.element);
    return this.view.open(this.player.sign);
  }

  #refresh() {
    this.view.refresh();
    this.stage.refresh();
    this.#showHistory();
  }

  #showHistory() {
    for (const direction of ["undo", "redo"])
      this[direction].disabled = !this.layer.history[direction].length;
  }

  #step(direction) {
    const edit = this.layer.step(direction);
    if (!edit) return;
    notify(`${direction === "undo" ? "Undone" : "Redone"}: ${edit.title}`);
    if (edit.sign != null) this.view.goTo(this.transcript.signs[edit.sign], { undone: true });
  }

  close() {
    this.#listening.abort();
    this.stage.close();
    this.layer.close();
  }
}
