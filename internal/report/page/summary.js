
const verdicts = ["safe", "unsafe", "unknown"];

function tally(title, counts) {
  if (counts.total === 0) {
    return html("div", { class: "card tally" }, soft(`${title}: none`));
  }
  const percent = Math.floor((1000 * counts.safe) / counts.total) / 10; // so that only all is 100%
  return html("div", { class: "card tally" },
    soft(`${title}: ${number(counts.total)}`),
    html("p", {}, html("span", { class: "big" }, `${percent.toFixed(1)}%`), " proved safe"),
    html("div", { class: "bar", "aria-hidden": "true" },
      verdicts.map((name) => html("span", { class: name, style: { flexGrow: counts[name] } }))),
    html("div", { class: "legend" }, verdicts.map((name) => verdict(name, `${number(counts[name])} `))));
}

function summary() {
  const figures = report.summary;
  return [
    figures && html("div", { class: "tallies" },
      tally("Objects", figures.objects),
      tally("Loads and stores", figures.accesses),
      tally("Of those, through pointers", figures.accessesThroughPointers)),
    html("ul", { class: "facts" }, report.facts.map((fact) => html("li", {}, sentence(fact)))),
  ];
}

function glossary() {
  const term = (name, meaning) => [html("dt", {}, name), html("dd", {}, meaning)];
  return html("details", { class: "card", id: "glossary" },
    html("summary", {}, "What the words mean"),
    html("dl", { class: "body" },
      term("finding", "A place where the program probably uses something as the wrong type, with the evidence."),
      report.summary && [
        term(verdict("safe"), "Proved: no byte is used as two types, and no unseen code can touch it."),
        term(verdict("unsafe"), "Two accesses may use one byte as two types. Correct code does that too, " +
          "with unions, tagged casts and allocators, so this is a gap in the proof and not a finding."),
        term(verdict("unknown"), "No conflict was seen, but code that dsa cannot see may reach the memory."),
      ],
      term("guard", "A place where a type is claimed: a cast, the read of a union, an indirect call, or an argument " +
        "of a format. It is proved, wrong or open. An open guard is no finding; dsa run checks it."),
      report.summary && [
        term("typed callees", "The functions that an indirect call can run while all guards hold."),
        term("removable", "A run-time tracker need not register an object that is safe and never indexed as an array."),
        term("merged context", "A function whose callers were analysed together, to save time. That is sound, but less precise."),
      ],
      term("label", "A reason why a finding is probably no fault. Findings with one are hidden at first."),
      Object.entries(report.labels).map(([name, meaning]) => term(tag(name), meaning)),
      term("suppressed", "Hidden by the baseline, by --ignore, or by a comment that says dsa: ignore.")));
}
