// A title, a legend, a grid of panels and notes, as one SVG element.

import * as Plot from "@observablehq/plot";
import { badOption, checkKeys, choiceOf } from "../../options";
import { wrap } from "../../report/width";
import { type Attributes, element, ownDocument, shorten, withText } from "./dom";
import { drawPanel, type Panel } from "./panel";
import { fenced } from "../../report/direction";
import { FONT_SIZE, fitted, LETTER, legible, THEMES, widthOf } from "./style";

/** What every plot takes. */
export interface FigureOptions {
  /** In pixels; 640 unless set. The figure shrinks to fit a narrower page. */
  readonly width?: number | undefined;
  /** Of the panels, without the title, legend and notes. Unless set, it suits the width. */
  readonly height?: number | undefined;
  /** In place of the plot's own; `""` for none. */
  readonly title?: string | undefined;
  /** With `"auto"`, the default, a plot takes the page's colours, or as a file the system's. */
  readonly theme?: "auto" | "light" | "dark" | undefined;
}

/** An entry of the legend. */
export interface Key {
  readonly text: string;
  readonly colour: string;
  readonly shape: "line" | "dashes" | "dots" | "band" | Plot.SymbolName;
  readonly opacity?: number;
}

export interface Figure {
  readonly title: string;
  readonly panels: readonly Panel[];
  readonly keys?: readonly Key[];
  readonly notes?: readonly (string | false | undefined)[];
  /** The most panels side by side. */
  readonly columns?: number;
  /** Of one panel, where its content sets that. */
  readonly height?: number;
}

export const DASHES = { dashes: "6 4", dots: "2 3" };

const NARROWEST_PANEL = 270;
const LINE = FONT_SIZE + 5;
const INSET = 6;

/** Refuses unknown options, before any work is done. */
export function checkOptions(options: FigureOptions, own: readonly string[]): void {
  checkKeys(options, [...own, "width", "height", "title", "theme"]);
  for (const [name, least] of [
    ["width", 240],
    ["height", 120],
  ] as const) {
    const value = options[name];
    if (value !== undefined && !(typeof value === "number" && value >= least && value <= 10_000))
      throw badOption(name, `from ${least} to 10000 pixels`, value);
  }
  if (options.title !== undefined && typeof options.title !== "string")
    throw badOption("title", "text", options.title);
  choiceOf("theme", options.theme, ["auto", "light", "dark"]);
}

function swatch(document: Document, { colour, shape, opacity = 1 }: Key): Element {
  if (shape === "band")
    return element(document, "path", { d: "M0-5h18v10H0z", fill: colour, opacity });
  if (shape === "line" || shape === "dashes" || shape === "dots") {
    const dashes = shape === "line" ? "none" : DASHES[shape];
    const stroke = { stroke: colour, "stroke-width": 2, "stroke-dasharray": dashes };
    return element(document, "path", { d: "M0 0h18", ...stroke });
  }
  const dot = Plot.dot([0], { frameAnchor: "top-left", symbol: shape, fill: colour, r: 4, dx: 11 });
  return Plot.plot({ document, margin: 0, marks: [dot] }).lastElementChild as Element;
}

function drawLegend(document: Document, keys: readonly Key[], width: number, top: number) {
  let [x, y] = [INSET, top + LINE / 2];
  const entries = keys.map((key) => {
    const text = fitted(key.text, Math.min(width - 40, 240));
    const length = 23 + widthOf(text);
    if (x > INSET && x + length > width) [x, y] = [INSET, y + LINE];
    const entry = element(document, "g", { transform: `translate(${x},${y})` });
    const place = { x: 23, y: 4, "text-anchor": "start" };
    entry.append(swatch(document, key), element(document, "text", place, fenced(text)));
    x += length + 8;
    return entry;
  });
  return { entries, bottom: keys.length > 0 ? y + LINE / 2 : top };
}

/** Lines are filled by their count of letters, so wide letters call for another try. */
function linesOf(text: string, room: number, letters = Math.floor(room / LETTER)): string[] {
  const lines = wrap(text.split(" "), letters);
  const fits = lines.every((line) => widthOf(line) <= room);
  return fits || letters < 10 ? lines : linesOf(text, room, letters - 1);
}

/** A file of its own has no page to take colours from. */
function systemColours(): string {
  const rule = ({ ink, paper }: typeof THEMES.light) =>
    `.fastols-plot:root{color:${ink};background:${paper}}`;
  return `${rule(THEMES.light)}@media (prefers-color-scheme:dark){${rule(THEMES.dark)}}`;
}

export function draw(figure: Figure, options: FigureOptions): SVGSVGElement {
  const { panels, keys = [], notes = [] } = figure;
  const { width = 640, title = figure.title, theme = "auto" } = options;
  const document = ownDocument();
  const parts: Element[] = [];
  let y = 2;
  const write = (text: string, size: number, style: Attributes) => {
    for (const line of linesOf(text, ((width - 2 * INSET) * FONT_SIZE) / size)) {
      y += size + 5;
      const place = { x: INSET, y: y - 4, "text-anchor": "start", "font-size": size };
      parts.push(element(document, "text", { ...place, ...style }, fenced(line)));
    }
  };
  if (title) write(fitted(title, 1.4 * width), FONT_SIZE + 2, { "font-weight": 500 });
  const legend = drawLegend(document, keys, width, y + 2);
  parts.push(...legend.entries);
  y = legend.bottom;

  const fitting = Math.max(1, Math.floor(width / NARROWEST_PANEL));
  const columns = Math.min(panels.length, figure.columns ?? 2, fitting);
  const rows = Math.ceil(panels.length / columns);
  const each = Math.floor(width / columns);
  const usual = figure.height ?? Math.min(0.4 * each + 140, 560);
  const height = Math.round(Math.max(options.height ? options.height / rows : usual, 120));
  panels.forEach((panel, i) => {
    const group = drawPanel(document, panel, { width: each, height, share: 1 / panels.length });
    const [across, down] = [(i % columns) * each, y + Math.floor(i / columns) * height];
    group.setAttribute("transform", `translate(${across},${down})`);
    parts.push(group);
  });
  y += rows * height + 2;
  for (const note of notes) if (note) write(legible(note), FONT_SIZE - 1, { opacity: 0.75 });
  y = Math.ceil(y + 4);

  const svg = element(document, "svg", {
    class: "fastols-plot",
    width,
    height: y,
    viewBox: `0 0 ${width} ${y}`,
    role: "img",
    "aria-label": legible(title || figure.title),
    fill: "currentColor",
    "font-family": "system-ui, sans-serif",
    "font-size": FONT_SIZE,
    "text-anchor": "middle",
  });
  if (theme !== "auto") {
    svg.setAttribute("color", THEMES[theme].ink);
    svg.append(element(document, "rect", { width, height: y, fill: THEMES[theme].paper }));
  }
  svg.append(...parts);
  shorten(svg);
  return withText(svg, theme === "auto" ? systemColours() : "");
}
