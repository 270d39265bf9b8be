// Requests to the workbench's own server, and what the browser remembers between visits.

export class Refusal extends Error {
  constructor(status, body) {
    super(body.error ?? "The server refused this.");
    this.status = status;
    this.body = body;
  }
}

/** Throws a Refusal, whose status is 0 if the server cannot be reached. */
export async function request(method, path, body, signal) {
  const content = body === undefined || body instanceof Blob ? body : JSON.stringify(body);
  const options = { method, body: content, signal, headers: { "x-signloci": "1" } };
  let response, result;
  try {
    response = await fetch(`/api${path}`, options);
    const isJson = response.headers.get("content-type") === "application/json";
    if (isJson) result = await response.json();
    else result = response.ok ? await response.blob() : { error: await response.text() };
  } catch {
    throw new Refusal(0, { error: "The workbench cannot be reached. Is signloci still running?" });
  }
  if (!response.ok) throw new Refusal(response.status, result);
  if (!(result instanceof Blob)) return result;
  const name = response.headers.get("content-disposition")?.split("''")[1] ?? "";
  return new File([result], decodeURIComponent(name));
}

export const get = (path) => request("GET", path);

/** Browser storage, which may be full or switched off: then the page works without it. */
function shelf(name) {
  const attempt = (action) => {
    try {
      return action(window[name]);
    } catch {
      return null;
    }
  };
  return {
    get: (key) => attempt((storage) => JSON.parse(storage.getItem(key))),
    set: (key, value) => attempt((storage) => storage.setItem(key, JSON.stringify(value))),
    remove: (key) => attempt((storage) => storage.removeItem(key)),
    keys: (prefix) => (attempt(Object.keys) ?? []).filter((key) => key.startsWith(prefix)).sort(),
  };
}

export const browserStore = shelf("localStorage");
export const tabStore = shelf("sessionStorage");

export function randomId(length) {
  const bytes = crypto.getRandomValues(new Uint8Array(length));
  return Array.from(bytes, (byte) => (byte % 36).toString(36)).join("");
}
