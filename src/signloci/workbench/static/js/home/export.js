// Exporting a layer.

import { download, get, withQuery } from "../data/api.js";
import { Check, Field, Form, Icon, Problem, Select } from "../ui/controls.js";
import { html, useLoaded, useState, useStore } from "../ui/html.js";
import { count } from "../ui/text.js";

const optionsOf = (list) => list.map(({ id, name }) => [`${id}`, name]);

function ExportForm({ app, close }) {
  const { project, space, outbox } = app;
  const own = space?.layer ?? app.layer;
  const [wanted, setWanted] = useState({
    to: "eaf",
    layer: `${own.id}`,
    transcript: `${space?.transcript.id ?? ""}`,
  });
  const [problem, setProblem] = useState("");
  const [isBusy, setBusy] = useState(false);
  useStore(app);
  useStore(outbox);
  const { to, layer, transcript } = wanted;
  const set = (name) => (value) => setWanted({ ...wanted, [name]: value });
  // Any other layer would show a blind annotator the model's labels, or other people's.
  const others = own.blind ? [] : app.layers.filter(({ id }) => id !== own.id);
  const layers = [own, ...others];
  const isBlind = layers.find(({ id }) => `${id}` === layer)?.blind;
  const drafts = !isBlind && (wanted.drafts ?? to !== "conll");
  const frames = to === "html" && Boolean(wanted.frames);
  const unsent = outbox.edits.filter((edit) => `${edit.layer}` === layer).length;
  const check = () => get(withQuery(`/layers/${layer}/export/check`, { transcript }));
  const checked = useLoaded(check, [layer, transcript, unsent > 0]);
  const send = async () => {
    setBusy(true);
    try {
      await download(withQuery(`/layers/${layer}/export`, { to, transcript, drafts, frames }));
      close();
    } catch (refusal) {
      setProblem(refusal.message);
      setBusy(false);
    }
  };
  const warnings = [
    unsent > 0 &&
      `${count(unsent, "edit")} not saved yet. You can export when the page says Saved.`,
    space?.unsaved && `You began ${space.unsaved}, and did not save. That is not exported.`,
    ...(checked.value?.warnings ?? []),
  ].filter(Boolean);
  const isChecking = !checked.value && !checked.error;
  return html`
    <${Form} onSend=${send}>
      <${Field} label="Format">
        <${Select} options=${Object.entries(project.formats)} value=${to} onChoose=${set("to")} />
      <//>
      <${Field} label="Layer">
        <${Select} options=${optionsOf(layers)} value=${layer} onChoose=${set("layer")} />
      <//>
      <${Field} label="Transcripts">
        <${Select} options=${[["", "All transcripts"], ...optionsOf(project.transcripts)]}
          value=${transcript} onChoose=${set("transcript")} />
      <//>
      <${Check} checked=${drafts} disabled=${isBlind} onTick=${set("drafts")}>
        Include the model's labels where no person gave one
      <//>
      ${
        to === "html" &&
        html`<${Check} checked=${frames} onTick=${set("frames")}>
        Include video frames. They show people's faces
      <//>`
      }
      <div class="stack" role="status">
        ${warnings.map((text) => html`<p class="note"><${Icon} name="warning" />${text}</p>`)}
      </div>
      <${Problem}>${problem}<//>
      <button class="primary" disabled=${unsent > 0 || isBusy || isChecking}>
        ${isBusy ? "Preparing…" : "Download"}
      </button>
    <//>`;
}

export const askExport = (app) => app.ask("Export", ExportForm);
