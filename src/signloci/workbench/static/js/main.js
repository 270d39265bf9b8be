// The page's entry: the header, and what each address shows. #/3/points is transcript 3's queue.

import { Refusal, get } from "./api.js";
import { dialog, h, icon, notify, put } from "./dom.js";
import { drawHome } from "./home.js";
import { askLayer, blindPill, currentLayer, finalLayer, rememberLayer } from "./team.js";
import { addFiles, askExport } from "./transfer.js";
import { VIEWS, openWorkspace } from "./workspace.js";

const header = h("header.top-bar");
const app = document.getElementById("app");
let project, layer, space;
let shownAddress = "";
let routing = Promise.resolve();

/** Comparing would show a blind annotator the others' labels. */
const mayCompare = () => project.owner && (layer.final || !layer.blind);

async function switchLayer() {
  project = await get("/project");
  const chosen = await askLayer(project);
  if (!chosen) return;
  rememberLayer(project, chosen);
  history.replaceState(
    null,
    "",
    location.hash.replace("compare", chosen.final ? "compare" : "points"),
  );
  location.reload(); // so that no suggestion stays in the page of a blind layer
}

async function exportLayer() {
  project = await get("/project");
  return askExport(project, space?.layer ?? layer, space?.id, () => space?.layer.pending.length);
}

function drawHeader(view) {
  const working = space?.layer ?? layer;
  const title = space?.transcript.name ?? project.name;
  const tab = ([name, [label]]) =>
    h("a.tab", { href: space.address(name), "aria-current": name === view ? "page" : null }, label);
  const tabs =
    space && Object.entries(VIEWS).filter(([name]) => name !== "compare" || mayCompare());
  const who = [icon(working.final ? "check" : "person"), h("span.clip", {}, working.name)];
  document.title = `${title} · signloci`;
  put(
    header,
    h(
      "a.brand",
      { href: "#/", title: "All transcripts" },
      h("img", { src: "/logo.svg", alt: "" }),
      "signloci",
    ),
    h("h1.clip", {}, title),
    space && h("nav.tabs", { "aria-label": "Views" }, tabs.map(tab)),
    h(
      "div.row.end",
      {},
      space?.tools,
      working.blind && blindPill(),
      project.owner
        ? h("button.layer", { onclick: switchLayer, title: "Change the layer" }, who)
        : h("span.layer", {}, who),
      project.transcripts.length > 0 &&
        h("button", { onclick: exportLayer }, icon("download"), "Export"),
    ),
  );
}

function mayLeave() {
  const build = (close) => [
    h("p", {}, "You began an answer in the queue of points and did not save it."),
    h(
      "div.row.end",
      {},
      h("button", { onclick: () => close(false) }, "Stay"),
      h("button", { onclick: () => close(true) }, "Leave"),
    ),
  ];
  return !space?.hasUnsaved || dialog("Leave without saving?", build);
}

async function loadProject() {
  project = await get("/project");
  layer = currentLayer(project) ?? project.layers.find((each) => each.id === layer?.id);
  if (layer) return;
  layer = await askLayer(project, { insist: true });
  rememberLayer(project, layer);
  project = await get("/project");
}

async function show() {
  if (!project) await loadProject();
  if (!location.hash)
    history.replaceState(
      null,
      "",
      project.transcripts.length === 1 ? `#/${project.transcripts[0].id}/points` : "#/",
    );
  const [, id, asked] = location.hash.match(/^#\/(\d+)\/(\w+)$/) ?? [];
  const view =
    Object.hasOwn(VIEWS, asked) && (asked !== "compare" || mayCompare()) ? asked : "points";
  const staying =
    space?.id === Number(id) &&
    (view === "compare" ? space.layer.final : space.layer.id === layer.id);
  if (!staying) {
    if (!(await mayLeave())) return history.replaceState(null, "", shownAddress);
    if (shownAddress) await loadProject();
    const exists = project.transcripts.some((transcript) => transcript.id === Number(id));
    const next = exists
      ? await openWorkspace(
          project,
          view === "compare" ? await finalLayer(project) : layer,
          Number(id),
        )
      : null;
    space?.close();
    space = next;
    put(app, header, space?.element ?? drawHome(project, layer, add, route));
  }
  shownAddress = location.hash;
  drawHeader(view);
  await space?.show(view);
}

/** One change of address at a time. If it fails, the page stays as it was. */
function route() {
  routing = routing.then(show).catch((error) => {
    if (!(error instanceof Refusal)) return reportError(error);
    if (!shownAddress)
      return put(app, h("main.empty", {}, icon("warning"), h("h1", {}, error.message)));
    history.replaceState(null, "", shownAddress);
    notify(error.message);
  });
}

async function add(files) {
  await addFiles(project, files);
  history.pushState(null, "", "#/");
  route();
}

addEventListener("hashchange", route);
addEventListener("dragover", (event) => {
  event.preventDefault();
  app.classList.toggle("dropping", project?.owner && event.dataTransfer.types.includes("Files"));
});
addEventListener("dragleave", () => app.classList.remove("dropping"));
addEventListener("drop", (event) => {
  event.preventDefault();
  app.classList.remove("dropping");
  if (project?.owner && event.dataTransfer.files.length) add([...event.dataTransfer.files]);
});
addEventListener("unhandledrejection", (event) => {
  if (!(event.reason instanceof Refusal)) return;
  event.preventDefault();
  notify(event.reason.message);
});
route();
