// Requests to the workbench's own server.

const POLL_MS = 2000;

/** The project that this tab opened. Each request names it, so that another project refuses. */
let projectId = "";

export class Refusal extends Error {
  constructor(status, body) {
    super(body.error ?? "The server refused this.");
    this.status = status;
    this.body = body;
  }
}

async function contentOf(response) {
  if (response.status === 204) return {};
  if (response.headers.get("content-type")?.startsWith("application/json")) return response.json();
  if (!response.ok) return {};
  const name = response.headers.get("content-disposition")?.split("''")[1] ?? "";
  return new File([await response.blob()], decodeURIComponent(name));
}

/** Throws a Refusal, whose status is 0 if the server cannot be reached. */
export async function request(method, path, body, signal) {
  const sent = body === undefined || body instanceof Blob ? body : JSON.stringify(body);
  const headers = projectId ? { "x-signloci": projectId } : {};
  const unreachable = { error: "The workbench cannot be reached. Is signloci still running?" };
  let response, content;
  try {
    response = await fetch(`/api${path}`, { method, body: sent, signal, headers });
    content = await contentOf(response);
  } catch {
    throw new Refusal(0, unreachable);
  }
  if (response.ok) return content;
  // A proxy answers these for a server that is down.
  const isDown = [502, 503, 504].includes(response.status) && !content.error;
  throw new Refusal(response.status, isDown ? unreachable : content);
}

export const get = (path, signal) => request("GET", path, undefined, signal);

export async function getProject() {
  const project = await get("/project");
  projectId = project.id;
  return project;
}

/** A path with a query. Empty values are left out, and a list repeats its name. */
export function withQuery(path, values) {
  const pairs = Object.entries(values).flatMap(([name, value]) =>
    [value ?? []].flat().flatMap((each) => (each === "" ? [] : [[name, each]])),
  );
  return pairs.length ? `${path}?${new URLSearchParams(pairs)}` : path;
}

export async function download(path) {
  const file = await get(path);
  const link = Object.assign(document.createElement("a"), {
    href: URL.createObjectURL(file),
    download: file.name,
  });
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60000);
}

/** Call `ask` every two seconds while the tab can be seen. Gives a function that stops it. */
export function poll(ask) {
  let isBusy = false;
  const turn = async () => {
    if (isBusy || document.hidden) return;
    isBusy = true;
    try {
      await ask();
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
    } finally {
      isBusy = false;
    }
  };
  const timer = setInterval(turn, POLL_MS);
  return () => clearInterval(timer);
}
