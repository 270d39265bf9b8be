// What the browser remembers. Storage may be full or switched off: then the page works without it.

function shelf(name) {
  const attempt = (action) => {
    try {
      return action(window[name]) ?? null;
    } catch {
      return null;
    }
  };
  return {
    get: (key) => attempt((storage) => JSON.parse(storage.getItem(key))),
    /** Gives true if the value was stored. */
    set: (key, value) => attempt((storage) => storage.setItem(key, JSON.stringify(value)) ?? true),
    remove: (key) => attempt((storage) => storage.removeItem(key)),
    keys: (prefix) => (attempt(Object.keys) ?? []).filter((key) => key.startsWith(prefix)).sort(),
  };
}

export const browserStore = shelf("localStorage");
export const tabStore = shelf("sessionStorage");
