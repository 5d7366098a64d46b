
function findingBody(finding) {
  const rule = report.rules.find((r) => r.id === finding.rule);
  return [
    finding.label && html("p", { class: "aside" }, tag(finding.label), " ", report.labels[finding.label]),
    finding.suppressed && html("p", { class: "aside" }, `This finding is ${finding.suppressed}.`),
    quoted(finding.headline),
    finding.layout && [html("h3", {}, "The two types, byte by byte"), layout(finding.layout)],
    finding.story.length > 0 && [html("h3", {}, "How it gets there"), steps(finding.story)],
    finding.stack && [html("h3", {}, "Stack"), html("ol", { class: "stack where" }, finding.stack.map((frame) => html("li", {}, frame)))],
    !finding.label && [html("h3", {}, "What to do"), html("p", {}, sentence(rule.advice))],
  ];
}

function findingCard(finding) {
  const rule = report.rules.find((r) => r.id === finding.rule);
  const heading = [
    html("span", {}, sentence(finding.headline.message), html("span", { class: "where below" }, finding.headline.where)),
    html("span", { class: "tags" },
      tag(finding.rule, rule.title),
      finding.label && tag(finding.label, report.labels[finding.label]),
      finding.suppressed && tag("suppressed", finding.suppressed)),
  ];
  return card(finding.id, "finding", heading, () => findingBody(finding));
}

// counted returns the options of a filter: each value that some rows have, with how many do.
function counted(rows, valueOf, prefix = "") {
  const counts = new Map();
  for (const value of rows.map(valueOf).filter(Boolean)) counts.set(value, (counts.get(value) ?? 0) + 1);
  return [...counts.keys()].sort().map((value) => [prefix + value, `${value} (${counts.get(value)})`]);
}

// findingFilters returns the controls that choose among some rows, each with its finding and card.
function findingFilters(rows) {
  const count = (kind) => rows.filter((row) => row.kind === kind).length;
  const kinds = [["findings", "Findings"], ["labelled", "With a label"], ["suppressed", "Suppressed"]]
    .filter(([kind]) => kind === "findings" || count(kind) > 0)
    .map(([kind, text]) => [kind, `${text} (${count(kind)})`]);
  const labels = counted(rows, (row) => row.finding.label, "label:").map(([value, text]) => [value, `Label ${text}`]);
  const distinct = (valueOf) => counted(rows, valueOf).map(([value]) => [value, value]);

  const search = html("input", { type: "search", id: "search", "aria-label": "Filter the findings", placeholder: "Filter by name or type" });
  const file = select("file", "File", [["", "Any file"], ...distinct((row) => row.finding.file)]);
  const rule = select("rule", "Rule", [["", "Any rule"], ...distinct((row) => row.finding.rule)]);
  const kind = select("kind", "Which findings", [...kinds, ...labels, ["", `All (${rows.length})`]]);
  const status = html("span", { class: "soft", id: "status", role: "status" });

  const hasKind = (row) => ["", row.kind, `label:${row.finding.label}`].includes(kind.value);
  const matches = (row) => ["", row.finding.file].includes(file.value) && ["", row.finding.rule].includes(rule.value) &&
    matchesSearch(search, row.text);
  const apply = () => {
    for (const row of rows) row.node.hidden = !(matches(row) && hasKind(row));
    const shown = rows.filter((row) => !row.node.hidden).length;
    const elsewhere = rows.filter(matches).length - shown;
    status.textContent = `${shown} shown` + (elsewhere > 0 ? `, ${elsewhere} more under All` : "");
  };
  for (const row of rows) {
    revealers.set(row.finding.id, () => {
      for (const control of [search, file, rule]) control.value = "";
      if (!hasKind(row)) kind.value = row.kind;
      apply();
    });
  }
  const controls = html("div", { class: "filters" }, search, file, rule, kind, status);
  controls.addEventListener("input", apply);
  apply();
  return controls;
}

function findingsSection() {
  const rows = ["findings", "labelled", "suppressed"].flatMap((kind) =>
    report[kind].items.map((finding) => ({ kind, finding, node: findingCard(finding), text: searchText(finding) })));
  if (rows[0]?.kind === "findings" && !location.hash) rows[0].node.open = true;
  const [count, ...others] = report.conclusion;
  const labelled = report.labelled.total;
  return html("section", { id: "findings" },
    html("h2", {}, "Findings"),
    html("p", { id: "conclusion" }, html("b", {}, count), others.map((text) => ` ${text}`),
      labelled > 0 && ` ${number(labelled)} with a label ${labelled === 1 ? "is" : "are"} probably no fault.`),
    rows.length > 0 && findingFilters(rows),
    rows.map((row) => row.node),
    cutNote(report.findings, "findings", "--limit N lists N, and --all"),
    cutNote(report.labelled, "findings with a label"),
    cutNote(report.suppressed, "suppressed findings"),
    report.fixed.total > 0 && [
      html("h3", {}, "Gone since the baseline"),
      html("ul", { class: "notes" }, report.fixed.items.map((text) => html("li", {}, sentence(text)))),
      cutNote(report.fixed, "that are gone"),
    ]);
}
