import { DOMParser } from "#dom";
import { FastolsError } from "../../errors";

const SVG = "http://www.w3.org/2000/svg";

const COORDINATES = "d cx cy x y x1 x2 y1 y2 width height transform".split(" ");

export type Attributes = Record<string, string | number>;

/** The page's document, or else one that writes XML. */
export function ownDocument(): Document {
  if (globalThis.document !== undefined) return globalThis.document;
  if (DOMParser) return new DOMParser().parseFromString("<svg/>", "image/svg+xml") as never;
  throw new FastolsError(
    "UNSUPPORTED_RUNTIME",
    'There is no document to draw in. Plot on the page, or bundle with the "worker" condition.',
  );
}

export function element(
  document: Document,
  tag: string,
  attributes: Attributes = {},
  text?: string,
): SVGElement {
  const made = document.createElementNS(SVG, tag);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, String(value));
  if (text !== undefined) made.textContent = text;
  return made;
}

/** Cuts coordinates to a tenth of a pixel, which halves the size of the text. */
export function shorten(root: Element): void {
  for (const child of Array.from(root.children)) {
    for (const name of COORDINATES) {
      const value = child.getAttribute(name);
      if (value?.includes("."))
        child.setAttribute(
          name,
          value.replace(/\d+\.\d\d+(?![\de])/g, (digits) => String(+Number(digits).toFixed(1))),
        );
    }
    shorten(child);
  }
}

/** Makes `String(svg)` and `console.log(svg)` give the text of a file, which has the CSS `rules`. */
export function withText(svg: SVGElement, rules: string): SVGSVGElement {
  const addSheet = (root: Element) => {
    const sheet = `.fastols-plot{max-width:100%;height:auto}${rules}`;
    root.prepend(element(svg.ownerDocument, "style", {}, sheet));
    return root;
  };
  const Serializer = globalThis.XMLSerializer;
  if (Serializer && svg.ownerDocument === globalThis.document) {
    // A page's security policy may refuse a style sheet, but not these.
    Object.assign(svg.style, { maxWidth: "100%", height: "auto" });
    svg.toString = () =>
      new Serializer().serializeToString(addSheet(svg.cloneNode(true) as Element));
  } else addSheet(svg).setAttribute("xmlns", SVG);
  const text = { value: () => String(svg) };
  return Object.defineProperty(
    svg,
    Symbol.for("nodejs.util.inspect.custom"),
    text,
  ) as SVGSVGElement;
}
