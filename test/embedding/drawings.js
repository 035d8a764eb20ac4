// A CSV read and drawn, for every runtime. It imports nothing, so that any of them can load it.

const rows = Array.from({ length: 40 }, (_, i) => `<b>é${i};${i},5;${i % 3};${(i * i) % 17}`);
const CSV = `\uFEFFname;x;z;y\r\n${rows.join("\r\n")}\r\n`;

/** A plot that fails gives its error's code. */
export async function drawings({ ols }, { readCsv }, { htmlReport, plotDiagnostics, plotFit }) {
  const table = await readCsv(new Blob([CSV]));
  const fit = ols("y ~ x + z", await readCsv(CSV));
  const texts = [plotFit, plotDiagnostics, htmlReport].map((draw) => {
    try {
      return String(draw(fit, { label: "name" }));
    } catch (error) {
      return error.code ?? error.stack;
    }
  });
  return { columns: Object.values(table).map((column) => Array.from(column)), texts };
}
