// A canvas that is painted at most once a frame, however often it is asked to be.

import { html, useLayoutEffect, useRef, useSize } from "../ui/html.js";

function repaint(canvas, paint, { width, height }) {
  const pixels = [width, height].map((length) => Math.round(length * devicePixelRatio));
  if (canvas.width !== pixels[0] || canvas.height !== pixels[1])
    [canvas.width, canvas.height] = pixels;
  const pen = canvas.getContext("2d");
  pen.setTransform(devicePixelRatio, 0, 0, devicePixelRatio, 0, 0);
  pen.clearRect(0, 0, width, height);
  if (width) paint(pen, width, height);
}

/** `paint(pen, width, height)` draws in CSS pixels on a cleared canvas. */
export function Canvas({ paint, ...rest }) {
  const [canvas, size] = useSize();
  const due = useRef(null);
  useLayoutEffect(() => {
    if (!due.current) requestAnimationFrame(() => due.current());
    due.current = () => {
      due.current = null;
      if (canvas.current) repaint(canvas.current, paint, size);
    };
  });
  return html`<canvas ref=${canvas} role="img" ...${rest} />`;
}
