// Plays a hit from its video, with a little of the signing on each side.
const MARGIN_SECONDS = 0.5;
const player = document.getElementById("player");

if (player) {
  const video = player.querySelector("video");
  const status = player.querySelector("[role=status]");
  const slow = document.getElementById("slow");
  let current = null;
  let stopAt = Infinity;

  const setSpeed = () => {
    video.playbackRate = video.defaultPlaybackRate = slow.checked ? 0.5 : 1;
  };
  const mark = (button) => {
    current?.closest("tr").classList.remove("playing");
    current = button;
    current?.closest("tr").classList.add("playing");
  };
  // "timeupdate" comes four times a second, which is a whole sign too late.
  const watch = () => {
    if (video.currentTime >= stopAt) {
      video.pause();
      stopAt = Infinity;
    }
    if (!video.paused) requestAnimationFrame(watch);
  };
  const play = (button) => {
    const { video: address, start, end } = button.dataset;
    mark(button);
    player.hidden = false;
    status.textContent = button.closest("tr").querySelector("mark").textContent;
    if (video.getAttribute("src") !== address || video.error) video.src = address;
    video.currentTime = Math.max(Number(start) - MARGIN_SECONDS, 0);
    stopAt = Number(end) + MARGIN_SECONDS;
    video.play().catch(() => {}); // the next hit interrupts it, or "error" says why not
  };
  const close = () => {
    video.pause();
    player.hidden = true;
    current?.focus();
    mark(null);
  };

  video.addEventListener("play", watch);
  video.addEventListener("error", () => {
    status.textContent = `This video cannot be played: ${video.getAttribute("src")}`;
  });
  slow.addEventListener("change", setSpeed);
  document.getElementById("close").addEventListener("click", close);
  document.addEventListener("keydown", (event) => event.key === "Escape" && close());
  document.addEventListener("click", (event) => {
    const button = event.target.closest("button.play");
    if (button) play(button);
  });
}
