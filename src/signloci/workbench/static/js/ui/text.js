// Numbers, times and names in words.

export function clock(ms, decimals = 0) {
  const seconds = Math.floor((Math.max(ms, 0) % 60000) / 10 ** (3 - decimals)) / 10 ** decimals;
  const padded = seconds.toFixed(decimals).padStart(decimals ? decimals + 3 : 2, "0");
  return `${Math.floor(Math.max(ms, 0) / 60000)}:${padded}`;
}

const numbers = new Intl.NumberFormat("en");

export function count(n, noun, plural = `${noun}s`) {
  return `${numbers.format(n)} ${n === 1 ? noun : plural}`;
}

export const percent = (share) => `${Math.round(100 * share)}%`;
export const capital = (text) => text.charAt(0).toUpperCase() + text.slice(1);
export const signerName = (signer) => (signer ? `Signer ${signer}` : "Signer");

/** The parts that are there, with dots between them. */
export const facts = (...parts) => parts.filter(Boolean).join(" · ");

/** Without the control characters that ELAN files cannot hold. */
export const tidy = (text) => text.replace(/[\p{Cc}\p{Cs}\ufffe\uffff\s]+/gu, " ").trim();

/** For searching: without case or accents. Going through capitals makes "ß" equal to "SS". */
export function fold(text) {
  const bare = text.normalize("NFD").replace(/\p{M}/gu, "");
  return bare.toLowerCase().toUpperCase();
}

const languageNames = new Intl.DisplayNames("en", { type: "language" });

export function languageName(code) {
  try {
    return code === "und" ? "Translation" : languageNames.of(code);
  } catch {
    return code;
  }
}
