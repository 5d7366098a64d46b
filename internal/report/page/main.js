
function inputNames() {
  const most = 3;
  const more = report.inputs.length - most;
  return report.inputs.slice(0, most).join(", ") + (more > 0 ? ` and ${more} more` : "");
}

function outlivingSection() {
  return report.outliving.total > 0 && html("section", { id: "outliving" },
    html("h2", {}, "Stack objects that outlive their frame"),
    notes(report.outliving, "stack objects"));
}

document.title = `dsa: ${inputNames()}`;
document.body.append(html("main", {},
  html("h1", {}, report.run ? "Type errors seen at run time" : "Type-safety report"),
  soft(`${inputNames()} \u00b7 dsa ${report.version}`),
  report.run?.failure && html("p", { class: "alert", id: "failure", role: "alert" }, report.run.failure),
  html("p", { class: "alert", id: "stale-link", role: "alert" },
    "What this link points to is not on this page. It may have been fixed or changed, or cut from a long list."),
  report.causes.total > 0 && html("nav", {},
    html("a", { href: "#findings" }, "Findings"), " \u00b7 ", html("a", { href: "#memory" }, "Memory that is not proved safe")),
  summary(),
  glossary(),
  findingsSection(),
  memorySection(),
  outlivingSection()));
watchAddress();
