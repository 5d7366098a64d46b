"use strict";
// Builds the page from the JSON beside it. The program's text only ever goes into text nodes.
const report = JSON.parse(document.getElementById("data").textContent);
const verdicts = ["safe", "unsafe", "unknown"];
const number = (n) => n.toLocaleString("en-US");

function fill(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (name === "style") Object.assign(node.style, value);
    else node.setAttribute(name, value);
  }
  node.append(...children.flat(Infinity).filter(Boolean));
  return node;
}
const html = (tag, attributes, ...children) => fill(document.createElement(tag), attributes, children);
const svg = (tag, attributes, ...children) =>
  fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

// sentence sets the quoted names of a message as code.
const sentence = (text) => text.split(/'([^']*)'/).map((part, i) => (i % 2 ? html("code", {}, html("b", {}, part)) : part));

function tally(title, t) {
  return html("div", { class: "card" },
    html("div", { class: "soft" }, `${title}: ${number(t.total)}`),
    html("div", {}, html("span", { class: "big" }, `${(Math.floor(1000 * t.shareSafe + 1e-9) / 10).toFixed(1)}%`), " proved safe"),
    html("div", { class: "bar" }, verdicts.map((v) => html("span", { class: v, style: { flexGrow: t[v] } }))),
    html("div", { class: "legend" }, verdicts.map((v) => html("span", { class: v }, `${number(t[v])} ${v}`))));
}

function summary() {
  const facts = (pairs) => html("div", { class: "facts" }, pairs.map(([name, value]) => html("span", {}, `${name}: `, html("b", {}, value))));
  const s = report.summary;
  if (!s) return facts((report.counts ?? []).map((c) => [c.text, number(c.value) + (c.of ? ` of ${number(c.of)}` : "")]));
  return [
    html("div", { class: "tallies" },
      tally("Objects", s.objects), tally("Loads and stores", s.accesses), tally("Of those, through pointers", s.accessesThroughPointers)),
    facts([
      ["Treated as", s.closed ? "a closed program" : "an open module"],
      ["Removable registrations", number(s.removable)],
      ["Indirect calls", `${number(s.indirectCalls)}, with ${s.meanTargets.toFixed(1)} targets on average`],
      ["Merged contexts", number(s.mergedContexts)],
      ["Unknown instructions", number(s.unknownInstructions)],
      ["Stack objects that can outlive their frame", number(s.outliving)],
    ]),
  ];
}

function quotation(q) {
  const line = (text, i) => {
    const hit = q.first + i === q.line;
    const [before, token, after] = hit && q.marked ? q.marked : [text];
    return html("div", { class: hit ? "hit" : "" },
      html("span", { class: "number" }, String(q.first + i)), before, token && html("mark", {}, token), after);
  };
  return html("div", { class: "remark" },
    html("p", {}, sentence(q.message), " ", html("span", { class: "where" }, q.where)),
    (q.inlined ?? []).map((where) => html("p", { class: "where" }, `inlined at ${where}`)),
    q.lines && html("div", { class: "source" }, q.lines.map(line)));
}

// layout draws one column for each byte, and stacks the cells of a row that overlap.
function layout(l) {
  const grid = html("div", { class: "layout", style: { gridTemplateColumns: `max-content repeat(${l.end - l.start}, minmax(28px, 64px))` } });
  let row = 1;
  const place = (node, from, to, lane = 0) => {
    node.style.gridArea = `${row + lane} / ${Math.max(from, l.start) - l.start + 2} / auto / ${Math.min(to, l.end) - l.start + 2}`;
    grid.append(node);
  };
  const name = (text) => grid.append(html("div", { class: "name", style: { gridRow: row } }, text));
  name("byte");
  for (let b = l.start; b < l.end; b++) {
    place(html("div", { class: b >= l.clash[0] && b < l.clash[1] ? "byte clash" : "byte" }, String(b)), b, b + 1);
  }
  row++;
  for (const { title, cells } of l.rows) {
    name(title);
    const ends = [];
    for (const c of cells) {
      let lane = ends.findIndex((end) => end <= c.offset);
      if (lane < 0) lane = ends.length;
      ends[lane] = c.offset + c.size;
      place(html("div", { class: `cell ${c.verdict ?? ""}`, title: c.text }, c.text), c.offset, c.offset + c.size, lane);
    }
    row += ends.length;
  }
  return html("div", { class: "scroll" }, grid);
}

// graph draws the nodes in columns from left to right. An edge leaves a line of one node.
function graph(nodes) {
  const lineHeight = 19, pad = 7, gapX = 64, gapY = 12, charWidth = 7.3, maxChars = 42;
  const columns = [];
  const boxes = nodes.map((node) => {
    const column = (columns[node.column] ??= { width: 0, height: 0, index: node.column });
    const box = { node, column, top: column.height, height: node.lines.length * lineHeight + 2 * pad };
    column.height += box.height + gapY;
    column.width = Math.max(column.width, ...node.lines.map((l) => Math.min(l.text.length, maxChars) * charWidth + 24));
    return box;
  });
  const height = Math.max(...boxes.map((b) => b.column.height));
  let width = 1;
  columns.forEach((column) => { column.x = width; width += column.width + gapX; });
  for (const b of boxes) Object.assign(b, { x: b.column.x, y: b.top + (height - b.column.height + gapY) / 2 });
  const edge = (from, y, to) => {
    const x = from.x + from.column.width, back = to.column.index <= from.column.index;
    const [x2, y2] = back ? [to.x + to.column.width + 2, to.y + pad + lineHeight / 2] : [to.x - 2, to.y + to.height / 2];
    return svg("path", { class: "edge", d: `M${x} ${y}C${x + gapX / 2} ${y} ${x2 + (back ? gapX : -gapX) / 2} ${y2} ${x2} ${y2}` });
  };
  const line = (b, l, i) => {
    const y = b.y + pad + i * lineHeight, text = l.text.length > maxChars ? `${l.text.slice(0, maxChars - 1)}…` : l.text;
    return [
      l.verdict && svg("rect", { class: `box ${l.verdict}`, x: b.x + 5, y: y + 1, width: b.column.width - 10, height: lineHeight - 2, rx: 3 }),
      svg("text", { class: l.soft ? "soft" : "", x: b.x + 12, y: y + 14 }, text, svg("title", {}, l.text)),
      l.to !== undefined && edge(b, y + lineHeight / 2, boxes[l.to]),
    ];
  };
  return html("div", { class: "scroll" }, svg("svg", { width, height, role: "img", "aria-label": "Points-to graph" },
    boxes.map((b) => [
      svg("rect", { class: `box ${b.node.verdict ?? ""}`, x: b.x, y: b.y, width: b.column.width, height: b.height, rx: 6 }),
      b.node.lines.map((l, i) => line(b, l, i)),
    ])));
}

function finding(f, i) {
  const tags = [f.label, f.evidence, f.accesses && `${number(f.accesses)} access${f.accesses === 1 ? "" : "es"}`];
  const node = html("details", { class: "finding card", id: `finding-${i + 1}` }, html("summary", {},
    html("span", { class: "rank" }, String(i + 1)),
    html("span", {}, sentence(f.message), html("br", {}), html("span", { class: "where" }, f.remarks[0].where)),
    html("span", {}, tags.map((tag) => tag && html("span", { class: "tag" }, tag)))));
  // Bodies are built when they are first opened, which keeps a long report quick.
  node.addEventListener("toggle", () => node.append(html("div", { class: "body" },
    f.remarks.map(quotation),
    f.layout && [html("h3", {}, "Layout, with the conflicting bytes marked"), layout(f.layout)],
    f.graph && [html("h3", {}, "Points-to graph around the memory"), graph(f.graph)])), { once: true });
  return node;
}

function findings() {
  const all = report.findings, nodes = all.map(finding);
  const texts = all.map((f) => [f.message, ...f.remarks.flatMap((r) => [r.message, r.where])].join("\n").toLowerCase());
  const options = (key) => [...new Set(all.map((f) => f[key]).filter(Boolean))].map((value) => html("option", { value }, value));
  const search = html("input", { type: "search", id: "search", "aria-label": "Filter", placeholder: "Filter by file, function, variable or type" });
  const evidence = html("select", { id: "evidence", "aria-label": "Evidence" }, html("option", { value: "*" }, "Any evidence"), options("evidence"));
  const label = html("select", { id: "label", "aria-label": "Label" },
    html("option", { value: "" }, "Without a label"), html("option", { value: "*" }, "With or without a label"), options("label"));
  const status = html("span", { class: "soft", id: "status", role: "status" });
  const filter = () => {
    const words = search.value.toLowerCase().split(/\s+/);
    const matches = (select, value = "") => select.value === "*" || select.value === value;
    all.forEach((f, i) => {
      nodes[i].hidden = !(matches(evidence, f.evidence) && matches(label, f.label) && words.every((word) => texts[i].includes(word)));
    });
    status.textContent = `${nodes.filter((node) => !node.hidden).length} of ${all.length} shown`;
  };
  const filters = html("div", { class: "filters" }, search, evidence, label, status);
  filters.addEventListener("input", filter);
  filter();
  if (all.length && !all[0].label) nodes[0].open = true;
  return [
    html("h2", {}, "Findings"),
    all.length ? [filters, nodes] : html("p", {}, "No findings."),
    all.some((f) => f.label) && html("p", { class: "soft" }, "A label marks what C and C++ allow or what the compiler made. Choose one above to see those."),
    report.findingsTruncated && html("p", { class: "soft" }, "These are the strongest findings. --limit N or --all adds more."),
  ];
}

function table(title, rows, counted) {
  const count = (tag, text) => counted && html(tag, { class: "count" }, text);
  return rows.length > 0 && [html("h2", {}, title), html("div", { class: "card" }, html("table", {},
    html("tr", {}, count("th", "Accesses"), count("th", "Objects"), html("th", {}, "What"), html("th", {}, "Where")),
    rows.map((r) => html("tr", {},
      count("td", number(r.accesses)), count("td", number(r.objects)),
      html("td", {}, sentence(r.message)), html("td", { class: "where" }, r.where)))))];
}

const inputs = report.inputs.slice(0, 3).join(", ") + (report.inputs.length > 3 ? ` and ${report.inputs.length - 3} more` : "");
document.title = `dsa: ${inputs}`;
fill(document.body, {}, [
  svg("svg", { width: 0, height: 0 }, svg("marker", { id: "arrow", viewBox: "0 0 8 8", refX: 7, refY: 4, markerWidth: 8, markerHeight: 8, orient: "auto" },
    svg("path", { d: "M0 0L8 4L0 8z" }))),
  html("h1", {}, report.summary ? "Type-safety report" : "Type conflicts seen at run time"),
  html("p", { class: "soft" }, `${inputs} · dsa ${report.version}`),
  summary(),
  findings(),
  table("Costliest causes of unknown verdicts", report.gaps, true),
  table("Stack objects that can outlive their frame", report.outliving, false),
]);
