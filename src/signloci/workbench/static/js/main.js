// The page's entry: the header, and under it the project's pages or an open transcript.

import { App } from "./app.js";
import { Refusal } from "./data/api.js";
import { useDropping } from "./home/adding.js";
import { askExport } from "./home/export.js";
import { Home, homeTabs } from "./home/home.js";
import { Empty, Icon, Pill } from "./ui/controls.js";
import { notify } from "./ui/dialogs.js";
import { classes, html, render, useLayoutEffect, useStore } from "./ui/html.js";
import { SaveStatus, Trouble } from "./work/saving.js";
import { Tools, Workspace, workTabs } from "./work/workspace.js";

const Logo = () => html`<img src="/logo.svg" alt="" /><span>signloci</span>`;

function Header({ app }) {
  const { project, space } = app;
  useStore(space);
  const layer = space?.layer ?? app.layer;
  const title = space?.transcript.name ?? project.name;
  useLayoutEffect(() => void (document.title = `${title} · signloci`), [title]);
  const who = html`
    <${Icon} name=${layer.final ? "check" : "person"} /><span class="clip">${layer.name}</span>`;
  const tab = ({ label, address, isCurrent }) => html`
    <a class="tab" key=${label} href=${address} aria-current=${isCurrent ? "page" : null}>
      ${label}
    </a>`;
  return html`
    <header class="top-bar">
      <a class="brand" href="#/" title="All transcripts" aria-label="signloci: all transcripts">
        <${Logo} />
      </a>
      <h1 class="clip">${title}</h1>
      <nav class="tabs" aria-label="Views">${(space ? workTabs(app) : homeTabs(app)).map(tab)}</nav>
      <div class="row end">
        <${SaveStatus} app=${app} />
        ${space && html`<${Tools} space=${space} />`}
        ${layer.blind && html`<${Pill} icon="blind">Blind<//>`}
        ${
          project.owner
            ? html`<button class="layer" title="Change the layer" onClick=${() => app.switchLayer()}>
              ${who}
            </button>`
            : html`<span class="layer">${who}</span>`
        }
        ${
          project.transcripts.length > 0 &&
          html`<button class="export" title="Export" onClick=${() => askExport(app)}>
          <${Icon} name="download" /><span>Export</span>
        </button>`
        }
      </div>
    </header>`;
}

function Page({ app }) {
  useStore(app);
  const isDropping = useDropping(app);
  if (!app.address)
    return app.trouble
      ? html`<main class="page"><${Empty} icon="warning" title=${app.trouble} /></main>`
      : html`<p class="brand welcome"><${Logo} /></p>`;
  return html`
    <div class=${classes("page", { dropping: isDropping })}>
      <${Header} app=${app} />
      <${Trouble} app=${app} />
      ${
        app.space
          ? html`<${Workspace} key=${app.space} space=${app.space} />`
          : html`<${Home} app=${app} />`
      }
    </div>`;
}

addEventListener("unhandledrejection", (event) => {
  if (!(event.reason instanceof Refusal)) return;
  event.preventDefault();
  notify(event.reason.message);
});

const app = new App();
render(html`<${Page} app=${app} />`, document.getElementById("app"));
app.start();
