
// layout draws two types side by side, with bytes running down. A row begins wherever a member of
// either begins or ends, so that what lies at one offset is at one height.
function layout({ columns, end }) {
  const cells = columns.flatMap((column) => column.cells);
  const bounds = cells.flatMap((cell) => [cell.offset, cell.offset + cell.size]);
  const offsets = [...new Set(end ? [...bounds, end] : bounds)].sort((a, b) => a - b);
  const firstRow = 2; // below the titles
  const rowOf = (offset) => firstRow + offsets.indexOf(offset);

  const title = (column, i) => html("div", { class: "title", style: { gridArea: `1 / ${i + 2}` } },
    html("div", { class: "soft" }, column.title), html("code", { class: "name" }, column.type));
  const offsetLabel = (offset) => html("div", { class: "offset", style: { gridArea: `${rowOf(offset)} / 1` } }, String(offset));
  const member = (cell, i) => {
    const gridArea = `${rowOf(cell.offset)} / ${i + 2} / ${rowOf(cell.offset + cell.size)}`;
    if (cell.more) return html("div", { class: "cell more", style: { gridArea } }, `${cell.more} more members`);
    return html("div", { class: cell.clash ? "cell clash" : "cell", "data-offset": cell.offset, style: { gridArea } },
      cell.clash && html("span", { class: "sign", role: "img", "aria-label": "conflict:" }, verdictSigns.unsafe),
      cell.name && [html("b", {}, cell.name), ": "],
      html("span", {}, cell.type));
  };
  return html("div", { class: "layout" },
    html("div", { class: "title soft", style: { gridArea: "1 / 1" } }, "Byte"),
    offsets.map(offsetLabel),
    columns.map((column, i) => [title(column, i), column.cells.map((cell) => member(cell, i))]),
    end && html("div", { class: "end", style: { gridArea: `${rowOf(end)} / 2` } }, `The object ends at byte ${number(end)}`));
}
