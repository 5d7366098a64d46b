
// sourceBox quotes the lines around a note, less the indentation that they share.
function sourceBox(quotation) {
  const lines = quotation.lines;
  const indentations = lines.filter((line) => line.trim()).map((line) => line.search(/\S/));
  const shared = Math.min(...indentations);
  const row = (text, i) => {
    const isHit = quotation.first + i === quotation.line;
    const [before, token, after] = isHit && quotation.marked ? quotation.marked : [text];
    return html("div", { class: isHit && lines.length > 1 ? "hit" : "" },
      html("span", { class: "number" }, String(quotation.first + i)),
      before.slice(shared), token && html("mark", {}, token), after);
  };
  // A box that scrolls must take the focus, or nobody can scroll it from the keyboard.
  return html("div", { class: "source", tabindex: 0, role: "group", "aria-label": `Source at ${quotation.where}` }, lines.map(row));
}

// quoted shows where a note is, as the calls that it was inlined at and its source.
function quoted(quotation) {
  return [
    (quotation.inlined ?? []).map((where) => html("p", { class: "where" }, `inlined at ${where}`)),
    quotation.lines && sourceBox(quotation),
  ];
}

// steps draws a path through the program, from top to bottom.
function steps(quotations) {
  const step = (quotation) => html("li", {},
    html("p", {}, sentence(quotation.message), " ", html("span", { class: "where" }, quotation.where)),
    quoted(quotation));
  return html("ol", { class: "steps" }, quotations.map(step));
}

// scrollToMarks brings the marked token of each long line into view.
function scrollToMarks(node) {
  for (const mark of node.querySelectorAll(".source mark")) {
    const box = mark.closest(".source");
    const start = mark.getBoundingClientRect().left - box.getBoundingClientRect().left;
    if (start + mark.offsetWidth > box.clientWidth) box.scrollLeft += start - box.clientWidth / 3;
  }
}
