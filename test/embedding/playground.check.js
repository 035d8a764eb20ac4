import { spawn } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { stripVTControlCharacters } from "node:util";
import * as vite from "vite";
import { afterAll, beforeAll, expect, it, onTestFinished } from "vitest";
import { openChromium, openPage, serveFolder } from "../support/browser.js";

const root = fileURLToPath(new URL("../..", import.meta.url));
const folder = mkdtempSync(join(tmpdir(), "fastols-"));
const PHONE = { viewport: { width: 380, height: 800 } };

let browser;
let server;
beforeAll(async () => {
  const outDir = join(folder, "site");
  await vite.build({
    root: join(root, "examples/playground"),
    logLevel: "error",
    build: { outDir },
  });
  [browser, server] = await Promise.all([openChromium(), serveFolder(outDir)]);
});
afterAll(async () => {
  await browser?.close();
  server?.close();
  rmSync(folder, { recursive: true });
});

async function playground(url = server.url, options = {}) {
  const { page, problems } = await openPage(browser, url, options);
  onTestFinished(async () => {
    await page.close();
    expect(problems).toEqual([]);
  });
  await page.waitForSelector("#sampling svg");
  return page;
}

const textOf = (page, selector) =>
  expect.poll(() => page.textContent(selector), { timeout: 10_000 });

function drop(page, text) {
  return page.evaluate((content) => {
    const dataTransfer = new DataTransfer();
    dataTransfer.items.add(new File([content], "mine.csv"));
    document.body.dispatchEvent(
      new DragEvent("drop", { dataTransfer, bubbles: true, cancelable: true }),
    );
  }, text);
}

/** By the textbook's formula, to four digits. */
function slopeOf(films) {
  const [x, y] = ["Production Budget", "US Gross"].map((name) => {
    const mean = films.reduce((sum, film) => sum + film[name], 0) / films.length;
    return films.map((film) => film[name] - mean);
  });
  const dot = (a, b) => a.reduce((sum, value, i) => sum + value * b[i], 0);
  return (dot(x, y) / dot(x, x)).toPrecision(4);
}

it("starts with one command", async () => {
  const args = ["run", "playground", "--", "--host", "127.0.0.1", "--port", "0"];
  const child = spawn("npm", args, { cwd: root, detached: true });
  onTestFinished(() => process.kill(-child.pid));
  let output = "";
  child.stdout.on("data", (text) => {
    output += stripVTControlCharacters(String(text));
  });
  await expect.poll(() => output, { timeout: 60_000 }).toMatch(/http:\S+\//);
  const page = await playground(/http:\S+\//.exec(output)[0]);
  await textOf(page, "#table").toContain("budget");
}, 120_000);

it("shows the line without Titanic when it is clicked, and takes it away again", async () => {
  const films = JSON.parse(
    readFileSync(join(root, "node_modules/vega-datasets/data/movies.json")),
  ).filter(
    (film) => /199\d$/.test(film["Release Date"]) && film["US Gross"] && film["Production Budget"],
  );
  const page = await playground();
  await textOf(page, "#findings").toContain("outlier");
  const titanic = `#fit [data-row="${films.findIndex(({ Title }) => Title === "Titanic")}"]`;
  await page.click(titanic);
  await textOf(page, "#fit").toContain("Without Titanic");
  await textOf(page, "#without").toContain(slopeOf(films));
  await textOf(page, "#without").toContain(
    slopeOf(films.filter(({ Title }) => Title !== "Titanic")),
  );
  expect(await page.textContent("#without")).not.toContain("weights");
  await page.click(titanic);
  await textOf(page, "#without").toBe("");
});

it("shows a finding's remedy", async () => {
  const page = await playground();
  await textOf(page, "#findings").toContain("robustRegression(");
});

it("takes a new formula while it is busy with a slow one on a large file", async () => {
  const page = await playground();
  const rows = Array.from({ length: 100_000 }, (_, i) => [i % 101, i % 1500, (i * i) % 103]);
  await drop(page, `x,level,y\n${rows.join("\n")}\n`);
  await textOf(page, "#table").toContain("100,000");
  // Its plots and its 1,000 samples of 1,500 terms would take far longer than this test may.
  await page.fill("#formula", "y ~ x + factor(level)");
  await expect.poll(() => page.textContent("#table"), { timeout: 60_000 }).toContain("1499");
  await page.fill("#formula", "y ~ sqrt(x)");
  await expect.poll(() => page.textContent("#sampling"), { timeout: 60_000 }).toContain("sqrt(x)");
}, 150_000);

it("redraws the samples as the slider moves", async () => {
  const page = await playground();
  await page.fill("#size", "321");
  await textOf(page, "#sampling").toContain("321");
});

it("follows the formula as it is typed, and says what is wrong with one", async () => {
  const page = await playground(server.url, PHONE);
  await page.selectOption("#sample", { label: "Cars" });
  await textOf(page, "#table").toContain("originJapan");
  await page.fill("#formula", "mpg ~ wieght");
  await textOf(page, "#problem").toContain('Did you mean "weight"');
  await page.fill("#formula", "mpg ~ poly(weight, 2)");
  await textOf(page, "#table").toContain("poly(weight, 2)2");
  expect(await page.textContent("#problem")).toBe("");
  expect(await page.evaluate("document.documentElement.scrollWidth")).toBeLessThanOrEqual(380);
});

it("reads a dropped CSV as people save it, and its names stay text", async () => {
  const page = await playground();
  const name = "</script><b>y";
  await drop(page, `\uFEFFwho;x;${name}\r\n<b>a;1,5;3\r\nb;2,5;5\r\nc;3,5;6\r\nd;4,5;10\r\n`);
  await textOf(page, "#table").toContain("2.2000");
  await textOf(page, "#fit").toContain(name);
  expect(await page.locator("main b").count()).toBe(0);
});

it("names the option that an ambiguous file needs, and takes it", async () => {
  const page = await playground();
  const path = join(folder, "ambiguous.csv");
  writeFileSync(path, "x;y\n1,000;3\n2,000;5\n3,000;6\n4,000;10\n");
  await page.setInputFiles("#file", path);
  await textOf(page, "#problem").toContain('{ decimal: "," }');
  await page.fill("#reading", '{ decimal: "," }');
  await page.press("#reading", "Tab");
  await textOf(page, "#table").toContain("2.2000");
});
