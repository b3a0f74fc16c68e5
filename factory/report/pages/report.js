// The report's two live parts: the cost at a reader's prices, and the viewer.
function showCost() {
  const form = byId("prices");
  const { prompt, cached } = form.elements;
  const rate = (input) => (input === cached && !input.value ? prompt : input).valueAsNumber;
  const priced = [...form.elements].filter((input) => rate(input) >= 0);
  const total = priced.reduce((sum, input) => sum + rate(input) * input.dataset.billed, 0);
  const money = (amount) =>
    amount.toLocaleString("en", amount < 1 ? { maximumSignificantDigits: 3 } : { minimumFractionDigits: 2, maximumFractionDigits: 2 });
  const each = Number(form.dataset.samples) ? `${money(total / form.dataset.samples)} for each accepted sample, ` : "";
  byId("cost").textContent = priced.length ? `${each}${money(total)} in all` : "Enter your prices to see the cost.";
}

if (byId("prices")) {
  byId("prices").oninput = showCost;
  showCost();
}

const PAGE = 25;
const FILTERS = ["split", "kind", "topic"];
const index = await unpack("index");
const everyRow = index.id.map((_, row) => row);
const searched = everyRow.map((row) =>
  ["id", "question", "answer", "subject"].map((name) => index[name][row]).join("\n").toLowerCase());
let matches = everyRow;
let place = 0;
let shown = null;

function search() {
  const words = byId("search").value.toLowerCase().split(/\s+/).filter(Boolean);
  const chosen = FILTERS.map((name) => [index[name], byId(name).value]).filter(([, value]) => value);
  matches = everyRow.filter((row) =>
    chosen.every(([column, value]) => column[row] === value) && words.every((word) => searched[row].includes(word)));
  select(0);
}

function select(wanted) {
  place = Math.max(0, Math.min(wanted, matches.length - 1));
  const first = place - (place % PAGE);
  const list = byId("matches");
  const hadFocus = list.contains(document.activeElement);
  const top = list.dataset.first === `${first}` ? list.scrollTop : 0;
  list.replaceChildren(...matches.slice(first, first + PAGE).map((row, at) => {
    const item = element("button", "", element("span", "", index.question[row]), element("small", "", index.answer[row]));
    item.onclick = () => select(first + at);
    item.ariaCurrent = first + at === place;
    item.tabIndex = first + at === place ? 0 : -1;
    return element("li", "", item);
  }));
  list.dataset.first = first;
  list.scrollTop = place ? top : 0;
  if (hadFocus) list.querySelector("[aria-current=true]").focus();
  const last = Math.min(first + PAGE, matches.length);
  byId("count").textContent = last ? `${whole(first + 1)}–${whole(last)} of ${whole(matches.length)}` : "No sample matches";
  byId("previous").disabled = !first;
  byId("next").disabled = last === matches.length;
  show(matches[place]);
}

async function show(row) {
  if (row === shown) return;
  shown = row;
  if (row === undefined) return byId("shown").replaceChildren();
  const view = index.bundle[row] === null ? renderBrief(row) : renderSample(await unpack(`bundle-${index.bundle[row]}`), index.id[row]);
  if (row === shown) byId("shown").replaceChildren(view);
}

function renderBrief(row) {
  const id = index.id[row];
  return element("article", "sample",
    renderQuestion({ question: index.question[row], answer: index.answer[row] }, [index.split[row], index.kind[row], id]),
    element("p", "brief", "This file holds no more of this sample. To see it in full, run ",
      element("code", "", `factory report RUN --include ${id}`)));
}

for (const name of FILTERS) {
  for (const value of [...new Set(index[name])].filter(Boolean).sort()) byId(name).add(new Option(value, value));
  byId(name).onchange = search;
}
byId("search").oninput = search;
byId("previous").onclick = () => select(place - (place % PAGE) - PAGE);
byId("next").onclick = () => select(place - (place % PAGE) + PAGE);
byId("matches").onkeydown = (event) => {
  const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
  if (!step) return;
  event.preventDefault();
  select(place + step);
};
search();
