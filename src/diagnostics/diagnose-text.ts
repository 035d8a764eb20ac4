import type { TestResult } from "../inference/linear";
import type { Block } from "../report/document";
import { formatCount, formatCounted, formatNumber, formatP } from "../report/numbers";
import { renderText } from "../report/text";
import type { Diagnosis } from "./diagnose";
import type { Check, Finding } from "./findings";

/** A call breaks between its arguments. A string too long for a line is cut into a sum of strings. */
const CALL_PIECE = /(?:"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'|\S|(?<!,) )+/g;
const FORMULA_PIECE = /(?:\\u.{4}|\\?.){1,80}(?: |$)|(?:\\u.{4}|\\?.){1,80}/gu;
const LONGEST_PIECE = 92;

function callPieces(call: string): string[] {
  return (call.match(CALL_PIECE) ?? []).flatMap((piece) => {
    const [, before, quote, text, after] = /^([^"']*)(["'])(.*)\2([^"']*)$/.exec(piece) ?? [];
    if (piece.length <= LONGEST_PIECE || text === undefined) return piece;
    return (text.match(FORMULA_PIECE) ?? []).map(
      (part, i, parts) =>
        (i === 0 ? before : "") + quote + part + quote + (i < parts.length - 1 ? " +" : after),
    );
  });
}

function pText(p: number): string {
  return `p ${formatP(p).replace(/^(<?)/, (sign) => `${sign || "="} `)}`;
}

export function testText({ name, statistic, df, pValue }: TestResult): string {
  const on = df.length > 0 ? ` on ${df.map(formatCount).join(" and ")} df` : "";
  return `${name}, ${formatNumber(statistic, 3)}${on}, ${pText(pValue)}`;
}

function findingText({ kind, severity, message, test, advice, call, remedy }: Finding): string {
  const fields = [
    { label: "What", text: message },
    ...(test ? [{ label: "Test", text: testText(test) }] : []),
    { label: "Fix", text: advice },
  ];
  const blocks: Block[] = [
    { kind: "paragraph", text: `${severity.toUpperCase()}: ${kind}` },
    { kind: "fields", fields },
    { kind: "equation", pieces: ["Call:", ...callPieces(call)] },
  ];
  if (remedy) {
    blocks.push(
      { kind: "fields", fields: [{ label: "Also", text: remedy.reason }] },
      { kind: "equation", pieces: ["Call:", ...callPieces(remedy.call)] },
    );
  }
  return blocks.map((block) => renderText([block])).join("\n");
}

export function checkText({ kind, message, test }: Check): string {
  return `${kind}: ${test ? `${message.slice(0, -1)} (${test.name}, ${pText(test.pValue)}).` : message}`;
}

function checksText(title: string, checks: readonly Check[]): string[] {
  const items = checks.map(checkText);
  return items.length > 0 ? [renderText([{ kind: "list", title, items }])] : [];
}

export function diagnosisText({ formula, nObs, findings, passed, skipped }: Diagnosis): string {
  const verdict = findings.length > 0 ? formatCounted(findings.length, "finding") : "nothing found";
  const text = `Diagnosis of ${formula.replace(/\s+/g, " ").trim()} on ${formatCounted(nObs, "row")}: ${verdict}.`;
  return [
    renderText([{ kind: "paragraph", text }]),
    ...findings.map(findingText),
    ...checksText("Passed", passed),
    ...checksText("Skipped", skipped),
  ].join("\n\n");
}
