// The page's addresses. "#/3/points/a14" is one point of transcript 3; "#/search?q=DOG" a search.

import { withQuery } from "./api.js";

export function readAddress(hash) {
  const [path, query] = hash.replace(/^#\/?/, "").split("?");
  const [first, second, third] = path.split("/");
  if (!/^\d+$/.test(first))
    return { hash, page: first, item: second, query: new URLSearchParams(query) };
  try {
    return {
      hash,
      transcript: Number(first),
      page: second,
      sign: third && decodeURIComponent(third),
    };
  } catch {
    return { hash, transcript: Number(first), page: second };
  }
}

export function addressOf(transcript, page = "points", sign) {
  return `#/${transcript}/${page}${sign ? `/${encodeURIComponent(sign)}` : ""}`;
}

export const searchAddress = (values) => withQuery("#/search", values);

/** Change the address without going anywhere. */
export function writeAddress(address, { isStep = false } = {}) {
  if (address === location.hash) return;
  try {
    history[isStep ? "pushState" : "replaceState"](null, "", address);
  } catch {
    // Browsers refuse more than about ten changes a second; the next one puts it right.
  }
}
