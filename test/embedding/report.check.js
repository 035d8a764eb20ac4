// The report and the plots' files, as Chromium reads them.
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { afterAll, beforeAll, expect, it, onTestFinished } from "vitest";
import { ols, olsRolling, samplingDistribution } from "../../dist/index.js";
import * as entry from "../../dist/plot.js";
import { sample } from "../plot/support.js";
import { openChromium, openPage } from "../support/browser.js";

const plots = { ...entry };
const NAMES = [
  `</script><b>"q'`,
  "a]]>b&amp;<!--",
  "c\u0000\u0007\u001b\n\ud800\uffff",
  `${"WWW long ".repeat(40)}end`,
  "מחיר הדירה",
  "\u202eالسعر",
];
const [Y, GROUP, , LONG, X] = NAMES;
const PHONE = { viewport: { width: 375, height: 800 } };
/** A4 less the report's margins, in CSS pixels. */
const PAPER = { viewport: { width: 680, height: 1000 } };

const data = sample(60);
const table = {
  [Y]: data.y,
  [X]: data.x,
  [LONG]: data.z,
  [GROUP]: Array.from(data.x, (_, row) => NAMES[row % NAMES.length]),
  t: data.t,
};
const simple = `\`${Y}\` ~ \`${X}\``;
const hostile = ols(`${simple} + \`${LONG}\` + \`${GROUP}\``, table);
const report = plots.htmlReport(hostile, { label: GROUP, group: GROUP, time: "t" });

const folder = mkdtempSync(join(tmpdir(), "fastols-"));
let browser;
let files = 0;
beforeAll(async () => {
  browser = await openChromium();
});
afterAll(async () => {
  await browser?.close();
  rmSync(folder, { recursive: true });
});

function saved(text, ending) {
  const path = join(folder, `${++files}.${ending}`);
  writeFileSync(path, text);
  return pathToFileURL(path).href;
}

async function open(url, options) {
  const { page, problems } = await openPage(browser, url, options);
  onTestFinished(async () => {
    await page.close();
    expect(problems).toEqual([]);
  });
  return page;
}

const overflowOf = (page) => page.evaluate("document.documentElement.scrollWidth - innerWidth");

it("opens with no script and no request, and its names stay text", async () => {
  const page = await open("about:blank", { javaScriptEnabled: false });
  const requests = [];
  page.on("request", (request) => requests.push(request.url()));
  const url = saved(report, "html");
  await page.goto(url);
  expect(requests).toEqual([url]);
  expect(await page.locator("script, b").count()).toBe(0);
  expect(await page.textContent("h1")).toContain(Y);
  expect(await page.locator("h2").count()).toBe(4);
  expect(await page.locator("figure > svg:visible").count()).toBe(16);
});

it("fits a phone, with the p-values whole", async () => {
  expect(await overflowOf(await open(saved(report, "html"), PHONE))).toBe(0);
  const page = await open(saved(plots.htmlReport(ols("y ~ x + z", sample(400))), "html"), PHONE);
  const cell = page.getByRole("cell", { name: /^\s*[\d.]+e-\d+/ }).first();
  const [{ x, width }, frame] = await Promise.all(
    [cell, page.locator("table", { has: cell }).first()].map((each) => each.boundingBox()),
  );
  expect(x + width).toBeLessThanOrEqual(frame.x + frame.width);
});

it("follows a dark screen, and prints dark on light within the paper", async () => {
  const page = await open(saved(report, "html"), { ...PAPER, colorScheme: "dark" });
  const ink = () => page.evaluate("getComputedStyle(document.querySelector('svg text')).fill");
  expect(await ink()).toBe("rgb(230, 232, 235)");
  await page.emulateMedia({ media: "print" });
  expect(await ink()).toBe("rgb(28, 30, 33)");
  expect(await overflowOf(page)).toBe(0);
  const pdf = await page.pdf({ format: "A4" });
  expect(pdf.toString("latin1").match(/\/Type \/Page\b/g).length).toBeLessThan(12);
});

/** Where each piece starts on the screen, in the first of the elements that has them all. */
function leftEdges(page, selector, pieces) {
  return page.$$eval(
    selector,
    (all, wanted) => {
      const holder = all.find((each) => wanted.every((piece) => each.textContent.includes(piece)));
      const walker = document.createTreeWalker(holder, NodeFilter.SHOW_TEXT);
      const nodes = [];
      while (walker.nextNode()) nodes.push(walker.currentNode);
      return wanted.map((piece) => {
        const node = nodes.find(({ data }) => data.includes(piece));
        const range = document.createRange();
        range.setStart(node, node.data.indexOf(piece));
        range.setEnd(node, node.data.indexOf(piece) + piece.length);
        return range.getBoundingClientRect().left;
      });
    },
    pieces,
  );
}

it("keeps each coefficient beside its own name when names run right to left", async () => {
  const fit = ols("מחיר ~ גודל + קומה", { מחיר: data.y, גודל: data.x, קומה: data.z });
  const [first, second] = [1, 2].map((j) => Math.abs(fit.coefficients[j]).toFixed(6).slice(0, 4));
  for (const [url, selector, pieces] of [
    [saved(plots.htmlReport(fit), "html"), "p", ["מחיר", first, "גודל", second, "קומה"]],
    [saved(String(plots.plotFit(fit)), "svg"), "text", ["מחיר", "גודל", "קומה"]],
  ]) {
    const edges = await leftEdges(await open(url), selector, pieces);
    expect(edges).toEqual(edges.toSorted((a, b) => a - b));
  }
});

const size = { width: 400 };
const points = { ...size, label: GROUP };

it.each(
  Object.entries({
    plotFit: [hostile, points],
    plotDiagnostics: [hostile, { label: GROUP }],
    plotResiduals: [hostile, { ...points, x: LONG, group: GROUP }],
    plotResidualSeries: [hostile, { ...points, time: "t", group: GROUP }],
    plotResidualsByGroup: [hostile, { ...points, group: GROUP }],
    plotResidualHistogram: [hostile, { ...size, title: NAMES.join() }],
    plotAutocorrelations: [hostile, { ...size, title: NAMES.join() }],
    plotAddedVariables: [hostile, { label: GROUP }],
    plotCoefficients: [hostile, size],
    plotConditionalMeans: [table, { ...size, y: Y, x: GROUP }],
    plotRolling: [olsRolling(simple, table, { window: 20 }), size],
    plotSampling: [samplingDistribution(simple, table, { size: 20, seed: 1 }), size],
  }),
)("%s writes well-formed XML with all its text in view", async (name, [subject, options]) => {
  const page = await open(saved(String(plots[name](subject, options)), "svg"));
  const { faults, clipped } = await page.evaluate(() => {
    const frame = document.documentElement.getBoundingClientRect();
    const isClipped = (text) => {
      const { left, right } = text.getBoundingClientRect();
      return left < frame.left - 2 || right > frame.right + 2;
    };
    return {
      faults: document.querySelectorAll("parsererror, script, b").length,
      clipped: [...document.querySelectorAll("text")].filter(isClipped).map((t) => t.textContent),
    };
  });
  expect({ faults, clipped }).toEqual({ faults: 0, clipped: [] });
});
