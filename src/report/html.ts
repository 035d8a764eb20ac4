import { fenced } from "./direction.js";
import { type Block, type Column, type Document, isHeaded, type Table } from "./document.js";
import { printable } from "./width.js";

const ENTITIES: Record<string, string> = { "&": "&amp;", "<": "&lt;", ">": "&gt;" };
const RULE = "1px solid";
/** Styles are inline, because notebooks and mail programs drop a style element. */
const CELL_STYLES: Record<Column["kind"], string> = {
  label: "text-align:left;padding:0.1em 0.6em",
  number: "text-align:right;padding:0.1em 0.2em 0.1em 1em;white-space:nowrap",
  mark: "text-align:left;padding:0",
};

/** For text between tags. No text of a user's is ever put in an attribute. */
export function escapeMarkup(text: string): string {
  return text.replace(/[&<>]/g, (character) => ENTITIES[character]);
}

/** The same for a page. Unlike a direction mark, the element is not copied with the text. */
export function pageText(text: string): string {
  return fenced(escapeMarkup(text), "<bdi>$&</bdi>");
}

function element(tag: string, text: string, attributes = ""): string {
  return `<${tag}${attributes}>${pageText(printable(text))}</${tag}>`;
}

function styleOf({ kind }: Column, j: number): string {
  return CELL_STYLES[kind] + (kind === "label" && j > 0 ? ";padding-left:2em" : "");
}

function tableLines(table: Table): string[] {
  const { columns, rows, rules = [] } = table;
  const headings = columns.map((column, j) =>
    element("th", column.heading, ` scope="col" style="${styleOf(column, j)}"`),
  );
  const cell = (text: string, j: number) => {
    const style = styleOf(columns[j], j);
    return j === 0 && text !== ""
      ? element("th", text, ` scope="row" style="${style};font-weight:normal"`)
      : element("td", text, ` style="${style}"`);
  };
  const body = rows.map((row, i) => {
    const style = i === 0 || rules.includes(i) ? ` style="border-top:${RULE}"` : "";
    return `<tr${style}>${row.map(cell).join("")}</tr>`;
  });
  return [
    `<table style="border-collapse:collapse;border-top:${RULE};border-bottom:${RULE};margin:1em 0;font-variant-numeric:tabular-nums">`,
    ...(isHeaded(table) ? [`<thead><tr>${headings.join("")}</tr></thead>`] : []),
    "<tbody>",
    ...body,
    "</tbody>",
    "</table>",
    ...table.notes.map((note) => element("p", note, ' style="white-space:pre-wrap"')),
  ];
}

function blockLines(block: Block): string[] {
  switch (block.kind) {
    case "paragraph":
      return [element("p", block.text)];
    case "equation":
      return [element("p", block.pieces.join(" "))];
    case "table":
      return tableLines(block);
    case "fields":
      return [
        '<dl style="display:grid;grid-template-columns:max-content auto;gap:0 1em">',
        ...block.fields.map(
          ({ label, text }) => element("dt", label) + element("dd", text, ' style="margin:0"'),
        ),
        "</dl>",
      ];
    case "list":
      return [
        `<p>${element("strong", block.title)}</p>`,
        "<ul>",
        ...block.items.map((item) => element("li", item)),
        "</ul>",
      ];
  }
}

/** A document as one HTML element that needs no style sheet, with no final newline. */
export function renderHtml(document: Document): string {
  return ['<div class="fastols">', ...document.flatMap(blockLines), "</div>"].join("\n");
}
