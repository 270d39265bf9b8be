// The page works without this. With it, choosing a sign marks its whole chain, and scrolls only
// the panel of reasons, so that the reader keeps their place in the transcript.
function choose(mention) {
  for (const old of document.querySelectorAll(".chosen, .same")) {
    old.classList.remove("chosen", "same");
  }
  if (!mention) return;
  const sign = document.querySelector(`a.sign[href="#${mention.id}"]`);
  for (const each of [mention, sign]) each.classList.add("chosen");
  for (const each of document.querySelectorAll(`[data-chain="${mention.dataset.chain}"]`)) {
    each.classList.add("same");
  }
}

// Rows get their true heights only once they are near the view, so aim again for a few frames.
function reveal(mention, panel, frames) {
  const wanted = Math.max(panel.getBoundingClientRect().top, 0) + 120;
  panel.scrollTop += mention.getBoundingClientRect().top - wanted;
  if (frames) requestAnimationFrame(() => reveal(mention, panel, frames - 1));
}

document.addEventListener("click", (event) => {
  const link = event.target.closest("a.sign, a.cite");
  const target = link && document.getElementById(link.hash.slice(1));
  const sign = link?.matches(".sign") ? link : target;
  if (!sign?.hash) return;
  const mention = document.getElementById(sign.hash.slice(1));
  const panel = mention.closest(".panel");
  choose(mention);
  if (link !== sign || getComputedStyle(panel).position !== "sticky") return;
  event.preventDefault();
  reveal(mention, panel, 4);
  mention.querySelector("a").focus({ preventScroll: true });
});

document.addEventListener("keydown", (event) => {
  if (event.key !== "Escape") return;
  document.querySelector("a.chosen")?.focus({ preventScroll: true });
  choose(null);
});
