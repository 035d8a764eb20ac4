// Puts the worker's answers on the page.

export const byId = (id) => document.getElementById(id);

function element(name, text, className = "") {
  return Object.assign(document.createElement(name), { textContent: text, className });
}

function findingOf({ severity, kind, message, advice, call, remedy }) {
  const finding = element("div", "", `finding ${severity}`);
  finding.append(
    element("h3", `${kind} (${severity})`),
    element("p", `${message} ${advice}`),
    element("code", call),
    ...(remedy ? [element("p", remedy.reason), element("code", remedy.call)] : []),
  );
  return finding;
}

export function showPart({ part, html, findings, message = "Nothing was found.", range }) {
  if (html !== undefined) byId(part).innerHTML = html;
  else if (findings?.length > 0) byId(part).replaceChildren(...findings.map(findingOf));
  else byId(part).replaceChildren(element("p", message));
  if (range) Object.assign(byId("size"), range);
  byId("size-text").value = byId("size").value;
}

export function showProblem(message = "") {
  byId("problem").textContent = message;
  byId("results").classList.toggle("stale", message !== "");
}
