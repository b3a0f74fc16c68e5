import { byId, counted, element } from "./dom.js";
import { renderPassage } from "./passage.js";
import { chosen } from "./picker.js";
import { request, showError } from "./server.js";

let asking = null; // the controller of the question in progress

async function* events(response) {
  const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
  let rest = "";
  for (let piece; !(piece = await reader.read()).done; ) {
    const blocks = (rest + piece.value).split("\n\n");
    rest = blocks.pop();
    for (const block of blocks) {
      const event = block.match(/^event: (\w+)\ndata: (.*)$/s);
      if (event) yield [event[1], JSON.parse(event[2])];
    }
  }
}

async function fetchAnswer(signal) {
  const body = { question: byId("question").value, model: byId("model").value || "pai", stream: true };
  if (chosen.size) body.documents = [...chosen.keys()];
  const headers = { "Content-Type": "application/json" };
  const response = await request("v1/answers", { method: "POST", headers, body: JSON.stringify(body), signal });
  for await (const [name, data] of events(response)) {
    if (name === "answer") return data;
    if (name === "error") throw new Error(data.error.message);
    byId("steps").append(element("li", data.kind, data.text));
  }
  throw new Error("The server broke off its answer.");
}

// Given a decimal string, it keeps every digit.
const grouped = new Intl.NumberFormat("en", { maximumFractionDigits: 12 }).format;

function factCheck({ tagged, unit }) {
  const value = `${grouped(tagged.value)} ${unit}`;
  if (tagged.agrees) return element("p", "check", `Agrees with the tagged fact ${tagged.concept}: ${value}`);
  const read = `${grouped(tagged.read)} ${unit}`;
  const text = `Read from the text: ${read}. Tagged as ${tagged.concept}: ${value}. The tagged value is used.`;
  return element("p", "check differs", text);
}

function renderFinding(finding) {
  const item = element("li", finding.found ? "" : "missing");
  const page = finding.page ? `, page ${finding.page}` : "";
  item.append(element("h3", "", finding.found ? finding.title + page : "Not found"));
  item.append(element("p", "", finding.statement));
  if (finding.tagged) item.append(factCheck(finding));
  if (finding.quote) item.append(renderPassage(finding));
  return item;
}

function showAnswer(reply) {
  byId("heading").textContent = reply.complete ? "Answer" : "No complete answer";
  byId("verdict").className = reply.complete ? "" : "missing";
  byId("answer").textContent = reply.answer;
  byId("reasoning").textContent = reply.reasoning;
  byId("working").hidden = !reply.reasoning;
  byId("findings").replaceChildren(...reply.findings.map(renderFinding));
  byId("sources").hidden = !reply.findings.length;
  byId("result").hidden = byId("progress").open = false;
}

function setBusy(busy, status) {
  byId("submit").hidden = busy;
  byId("stop").hidden = !busy;
  byId("status").textContent = status;
  byId("status").className = busy ? "busy" : "";
  byId("progress").hidden = !busy && !byId("steps").children.length;
}

async function ask() {
  if (asking) return;
  asking = new AbortController();
  const began = performance.now();
  let status = "Stopped";
  showError(null);
  byId("steps").replaceChildren();
  byId("result").hidden = byId("picker").hidden = byId("progress").open = true;
  byId("filter").ariaExpanded = false;
  setBusy(true, "Working");
  try {
    showAnswer(await fetchAnswer(asking.signal));
    const seconds = ((performance.now() - began) / 1000).toFixed(1);
    status = `${counted(byId("steps").children.length, "step")} in ${seconds} s`;
  } catch (error) {
    if (!asking.signal.aborted) showError(error);
  }
  asking = null;
  setBusy(false, status);
}

async function listModels() {
  const { data } = await (await request("v1/models")).json();
  byId("model").replaceChildren(...data.map(({ id }) => element("option", "", id)));
  byId("model").hidden = false;
}

byId("ask").onsubmit = (event) => {
  event.preventDefault();
  ask();
};
byId("stop").onclick = () => asking?.abort();
byId("question").onkeydown = (event) => {
  // While Chinese is being typed, Enter picks a candidate.
  if (event.key !== "Enter" || event.shiftKey || event.isComposing) return;
  event.preventDefault();
  byId("ask").requestSubmit();
};
listModels().catch(showError);
