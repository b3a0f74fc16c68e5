// The document filter.
import { byId, counted, element } from "./dom.js";
import { request, showError } from "./server.js";

export const chosen = new Map(); // title by id

let latest = 0;

function choose(id, title, wanted) {
  if (wanted) chosen.set(id, title);
  else chosen.delete(id);
  byId("filter").textContent = chosen.size ? counted(chosen.size, "document") : "All documents";
  byId("chosen").replaceChildren(...Array.from(chosen, chip));
  for (const box of byId("documents").querySelectorAll("input")) box.checked = chosen.has(box.value);
}

function chip([id, title]) {
  const button = element("button", "chip", title);
  button.type = "button";
  button.ariaLabel = `Remove ${title}`;
  button.onclick = () => choose(id, title, false);
  return button;
}

function row({ id, title, ticker }) {
  const box = Object.assign(element("input"), { type: "checkbox", value: id, checked: chosen.has(id) });
  box.onchange = () => choose(id, title, box.checked);
  return element("li", "", element("label", "", box, element("span", "", title), element("small", "", ticker)));
}

async function list(offset) {
  const turn = ++latest;
  const query = new URLSearchParams({ q: byId("find").value, offset, limit: 50 });
  const page = await (await request(`v1/documents?${query}`)).json();
  if (turn !== latest) return;
  if (!offset) byId("documents").replaceChildren();
  byId("documents").append(...page.data.map(row));
  const shown = byId("documents").children.length;
  byId("listed").textContent = page.total ? `${shown} of ${counted(page.total, "document")}` : "No document matches.";
  byId("more").hidden = !page.has_more;
  if (!query.get("q")) byId("scope").textContent = `Cited answers from ${counted(page.total, "document")}`;
}

byId("filter").onclick = () => {
  const opening = byId("picker").hidden;
  byId("picker").hidden = !opening;
  byId("filter").ariaExpanded = opening;
  if (opening) byId("find").focus();
};
byId("find").oninput = () => list(0).catch(showError);
byId("find").onkeydown = (event) => {
  if (event.key === "Enter") event.preventDefault();
};
byId("more").onclick = () => list(byId("documents").children.length).catch(showError);
list(0).catch(showError);
