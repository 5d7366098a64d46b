
// The memory that is not safe, as cards of root causes and cards of types that link to each other.

function cost(group) {
  return html("span", { class: "cost" },
    html("b", {}, plural(group.accesses, "access", "accesses")),
    html("span", { class: "soft" }, plural(group.objects, "object", "objects")));
}

// shares lists what a root cause costs each type, or each root cause a type.
function shares(list, title, what) {
  const row = (share) => {
    const text = share.verdict ? sentence(share.text) : html("code", {}, share.text);
    return html("tr", {},
      html("td", {}, share.verdict && [verdict(share.verdict), " "],
        revealers.has(share.id) ? html("a", { href: `#${share.id}` }, text) : text,
        share.where && html("span", { class: "where below" }, share.where)),
      html("td", { class: "count", "data-title": "Accesses: " }, number(share.accesses)),
      html("td", { class: "count", "data-title": "Objects: " }, number(share.objects)));
  };
  const heading = html("tr", {},
    html("th", {}, title), html("th", { class: "count" }, "Accesses"), html("th", { class: "count" }, "Objects"));
  return [html("table", {}, heading, list.items.map(row)), cutNote(list, what)];
}

// folded makes a long list that opens on request.
function folded(title, list, what) {
  return list.total > 0 && html("details", { class: "folded" },
    html("summary", {}, `${title} (${number(list.total)})`), notes(list, what));
}

function groupLists(group) {
  return [folded("Allocation sites", group.sites, "sites"), folded("Open guards", group.guards, "open guards")];
}

function causeCard(cause) {
  const heading = [
    html("span", {}, verdict(cause.verdict), " ", sentence(cause.reason.message), html("span", { class: "where below" }, cause.reason.where)),
    cost(cause),
  ];
  return card(cause.id, "group", heading, () => [
    html("h3", {}, "What to do"),
    html("p", {}, sentence(cause.advice)),
    html("h3", {}, "Why"),
    steps(cause.steps),
    html("h3", {}, "What it affects"),
    groupLists(cause),
    shares(cause.types, "Type", "types"),
  ]);
}

function typeCard(type) {
  return card(type.id, "group", [html("code", { class: "name" }, type.name), cost(type)], () => [
    html("h3", {}, "What to do about its costliest cause"),
    html("p", {}, sentence(type.advice)),
    html("h3", {}, "Why"),
    shares(type.causes, "Root cause", "causes"),
    groupLists(type),
  ]);
}

function memorySection() {
  if (report.causes.total === 0) return null;
  const rowsOf = (kind, makeCard) =>
    report[kind].items.map((group) => ({ kind, id: group.id, node: makeCard(group), text: searchText(group) }));
  const rows = [...rowsOf("causes", causeCard), ...rowsOf("types", typeCard)];
  const cuts = { causes: cutNote(report.causes, "root causes"), types: cutNote(report.types, "types") };

  const search = html("input", { type: "search", id: "memory-search", "aria-label": "Filter the memory", placeholder: "Filter by type, name or file" });
  const grouping = select("grouping", "Grouping", [
    ["causes", `By root cause (${number(report.causes.total)})`],
    ["types", `By type (${number(report.types.total)})`],
  ]);
  const status = html("span", { class: "soft", id: "memory-status", role: "status" });
  const apply = () => {
    for (const row of rows) row.node.hidden = row.kind !== grouping.value || !matchesSearch(search, row.text);
    for (const [kind, note] of Object.entries(cuts)) if (note) note.hidden = kind !== grouping.value;
    status.textContent = `${rows.filter((row) => !row.node.hidden).length} shown`;
  };
  for (const row of rows) {
    revealers.set(row.id, () => {
      search.value = "";
      grouping.value = row.kind;
      apply();
    });
  }
  const controls = html("div", { class: "filters" }, search, grouping, status);
  controls.addEventListener("input", apply);
  apply();
  return html("section", { id: "memory" },
    html("h2", {}, "Memory that is not proved safe"),
    html("p", {}, "The costliest comes first. These are gaps in the proof, and need not be mistakes."),
    controls,
    rows.map((row) => row.node),
    Object.values(cuts));
}
