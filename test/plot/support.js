import { seeded } from "../support/random.js";

/** The panels of a plot: the groups that hold a frame. */
export function panelsOf(svg) {
  return [...svg.querySelectorAll('[aria-label="frame"]')].map((frame) => frame.parentNode);
}

export function textsOf(root) {
  return [...root.querySelectorAll("text")].map((text) => text.textContent);
}

const numbersIn = (text) => text.match(/-?[\d.]+(?:e-?\d+)?/g).map(Number);

/** Reads pixels as values, as a reader does: by the first and last tick of each axis. */
export function readerOf(panel) {
  const [x, y] = ["x", "y"].map((name, which) => {
    const ticks = [...panel.querySelectorAll(`[aria-label="${name}-axis tick label"] text`)].map(
      (tick) => [
        numbersIn(tick.getAttribute("transform"))[which],
        Number(tick.textContent.replaceAll(",", "")),
      ],
    );
    const [[from, least], [to, most]] = [ticks[0], ticks.at(-1)];
    const perPixel = (most - least) / (to - from);
    return Object.assign((pixel) => least + (pixel - from) * perPixel, {
      pixel: Math.abs(perPixel),
    });
  });
  const all = (selector) => [...panel.querySelectorAll(selector)];
  return {
    x,
    y,
    /** Each dot's position, by its row. */
    dots: new Map(
      all("[data-row]").map((dot) => {
        const [across, down] = dot.hasAttribute("cx")
          ? [dot.getAttribute("cx"), dot.getAttribute("cy")]
          : numbersIn(dot.getAttribute("transform"));
        return [Number(dot.getAttribute("data-row")), [x(across), y(down)]];
      }),
    ),
    /** The corners of each "line" or "area". */
    paths: (kind) =>
      all(`[aria-label="${kind}"] path`).map((path) =>
        (path.getAttribute("d").match(/[-\d.]+,[-\d.]+/g) ?? [])
          .map(numbersIn)
          .map(([across, down]) => [x(across), y(down)]),
      ),
    /** Whether a position is within a third of a pixel of another. */
    isNear: ([a, b], [c, d]) => Math.abs(a - c) < x.pixel / 3 && Math.abs(b - d) < y.pixel / 3,
  };
}

export function sample(n, seed = 1) {
  const random = seeded(seed);
  const [x, z] = [random.normals(n), random.normals(n)];
  const g = Array.from(x, (_, i) => "abc"[i % 3]);
  const w = x.map(() => 0.5 + random.uniform());
  const y = x.map(
    (value, i) => 1 + 2 * value + 0.5 * value ** 2 - z[i] + (i % 3) + random.normal(),
  );
  return { x, z, g, w, y, t: x.map((_, i) => 1900 + i) };
}
