// One sample in full. A rater sees it `blind`: without the judge's ratings and the checks it passed.
function part(className, title, remark, ...children) {
  const heading = element("h4", "", title, remark && element("small", "", remark));
  return element("section", `part ${className}`, heading, ...children);
}

function renderSample(bundle, id, blind = false) {
  const sample = bundle.samples[id];
  const table = bundle.tables[sample.table_id];
  const ratings = Object.entries(sample.ratings).map(([name, rating]) => `${name.replaceAll("_", " ")} ${rating}`);
  const tags = [sample.split, sample.kind, ...(blind ? [] : ratings), sample.id];
  const program = (title, code) => code && part("program", title, "", element("pre", "", code));
  const passed = sample.checks.filter((name) => !sample.caveats.includes(name));
  return element("article", "sample",
    renderQuestion(sample, tags),
    !blind && sample.caveats.length && element("p", "warning", `Not all is verified: ${sample.caveats.join(", ")}`),
    element("div", "columns",
      element("div", "column",
        part("trace", "Reasoning", "", element("div", "text", sample.trace)),
        table && renderTable(table),
        sample.working?.rows.length && renderWorking(sample.working),
        program("SQL", sample.sql),
        program("Python", sample.python),
        !blind && part("checks", "Checks passed", "", element("p", "", passed.join(", ")))),
      renderContext(bundle, sample)));
}

function renderQuestion({ question, answer }, tags) {
  return element("header", "",
    element("p", "tags", tags.filter(Boolean).map((tag) => element("span", "tag", tag))),
    element("h3", "question", question),
    element("p", "answer", element("small", "", "Answer"), element("span", "", answer)));
}

function grid(header, rows) {
  const table = element("table", "", element("thead", "", element("tr", "", header)), element("tbody", "", rows));
  return Object.assign(element("div", "scroll", table), { tabIndex: 0 });
}

function renderTable({ title, header, rows, row_kinds: kinds, length, added, quotes }) {
  const marking = (column) => (added.includes(column) ? "added" : "");
  const cell = (text, row, column) =>
    Object.assign(element("td", marking(column), text ?? "[?]"), { title: quotes[`${row},${column}`] ?? "" });
  const line = (cells, row) => {
    const isBanner = kinds[row] !== "data" && new Set(cells).size === 1; // one cell that spans the row
    const drawn = isBanner ? Object.assign(cell(cells[0], row, 0), { colSpan: cells.length })
      : cells.map((text, column) => cell(text, row, column));
    return element("tr", kinds[row] === "data" ? "" : "aside", drawn);
  };
  const remarks = [
    title,
    added.length && `${counted(added.length, "column")} added (+)`,
    length > rows.length && `the first ${whole(rows.length)} of ${whole(length)} rows`,
  ];
  return part("table", "Table", remarks.filter(Boolean).join("; "), grid(
    header.map((name, column) => element("th", marking(column), name)),
    rows.map(line)));
}

function renderWorking({ steps, rows }) {
  return part("working", "Figures", steps.join("; "), grid(
    ["Company", "Item", "Year", "Value", "Fact"].map((name) => element("th", "", name)),
    rows.map((cells) => element("tr", "", cells.map((text) => element("td", "", text))))));
}
