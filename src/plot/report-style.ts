import { THEMES } from "./draw/style";

/**
 * The report's only style sheet. Paper is always light. On a phone a wide table scrolls, with a
 * shadow at its edge while there is more.
 */
export function reportStyle(): string {
  const { light, dark } = THEMES;
  return `
:root { color-scheme: light dark; --paper: ${light.paper}; color: ${light.ink}; background: var(--paper); }
@media screen and (prefers-color-scheme: dark) { :root { --paper: ${dark.paper}; color: ${dark.ink}; } }
body { font: 16px/1.45 system-ui, sans-serif; max-width: 56rem; margin: 0 auto; padding: 1rem; overflow-wrap: anywhere; }
h1 { font-size: 1.5em; line-height: 1.25; }
h2 { font-size: 1.2em; margin-top: 2rem; padding-bottom: 0.2rem; border-bottom: 1px solid #8886; break-after: avoid; }
h3 { font-size: 1em; margin: 0; }
ul { padding-left: 1.2rem; }
table { display: block; width: fit-content; max-width: 100%; overflow-x: auto; font-size: 0.92rem; overflow-wrap: normal; }
th[scope="row"] { min-width: 6em; overflow-wrap: anywhere; }
tr, figure, .finding { break-inside: avoid; }
.finding { margin: 1rem 0; padding: 0.1rem 0 0.1rem 0.8rem; border-left: 4px solid #8a8f98; }
.finding p { margin: 0.3rem 0; }
.serious { border-color: #d55e00; }
.warning { border-color: #e69f00; }
code { display: block; padding: 0.3rem 0.5rem; background: #8882; font-size: 0.85em; white-space: pre-wrap; }
.plots { display: grid; grid-template-columns: repeat(auto-fill, minmax(min(100%, 19rem), 1fr)); gap: 1.2rem 1.5rem; }
figure { margin: 0; }
figure svg { display: block; width: 100%; max-width: 30rem; }
@media screen and (max-width: 40rem) {
  body { font-size: 15px; padding: 0.7rem; }
  table {
    font-size: 0.74rem;
    background: linear-gradient(var(--paper), var(--paper)) right / 1.5rem 100% no-repeat local,
      linear-gradient(to left, #888a, #8880) right / 1.5rem 100% no-repeat scroll;
  }
  td, th { padding-left: 0.4em !important; }
  th:first-child { position: sticky; left: 0; background: var(--paper) padding-box; }
}
@page { margin: 15mm; }
@media print {
  body { font-size: 10pt; max-width: none; padding: 0; }
  table { overflow: visible; font-size: 8.5pt; }
  section:last-child { break-inside: avoid; }
  .plots { display: block; }
  figure { display: inline-block; width: 48%; margin: 0 1% 4mm 0; vertical-align: top; }
}
`;
}
