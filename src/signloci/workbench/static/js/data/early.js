// The transcript in the address is asked for before the rest of the page has loaded, so that the
// server reads it meanwhile. index.html starts this file first.

import { readAddress } from "./address.js";
import { get } from "./api.js";

const ask = (id) => get(`/transcripts/${id}`);

const { transcript: wanted } = readAddress(location.hash);
let early = wanted && ask(wanted).catch(() => null);

/** Only the first call can use the early answer. */
export async function getTranscript(id) {
  const answer = id === wanted && early;
  early = null;
  return (await answer) || ask(id);
}
