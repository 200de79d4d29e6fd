"use strict";

// A cell sorts by its data-value if it has one, else by its text. Empty cells always go last.
function sortKey(cell) {
  if (!("value" in cell.dataset)) return cell.textContent.trim();
  return cell.dataset.value === "" ? "" : Number(cell.dataset.value);
}

function sortBy(table, header) {
  const sign = header.ariaSort === "ascending" ? -1 : 1;
  for (const other of header.parentElement.cells) other.ariaSort = null;
  header.ariaSort = sign > 0 ? "ascending" : "descending";

  const words = new Intl.Collator("en", { numeric: true });
  const keyed = [...table.tBodies[0].rows].map((row) => [sortKey(row.cells[header.cellIndex]), row]);
  keyed.sort(([a], [b]) => {
    if (a === "" || b === "") return (a === "") - (b === "");
    return sign * (typeof a === "number" ? a - b : words.compare(a, b));
  });
  for (const [, row] of keyed) table.tBodies[0].append(row);
}

// Shows the rows that hold every word of the query.
function filterBy(table, query, status) {
  const words = query.toLowerCase().split(/\s+/);
  const rows = [...table.tBodies[0].rows];
  for (const row of rows) {
    const text = row.textContent.toLowerCase();
    row.hidden = !words.every((word) => text.includes(word));
  }
  status.textContent = `${rows.filter((row) => !row.hidden).length} of ${rows.length} rows`;
}

for (const table of document.querySelectorAll("table")) {
  for (const header of table.tHead.rows[0].cells) {
    const button = document.createElement("button");
    button.append(...header.childNodes);
    button.addEventListener("click", () => sortBy(table, header));
    header.append(button);
  }
  if ("filter" in table.dataset) {
    const input = document.createElement("input");
    const status = document.createElement("output");
    Object.assign(input, { type: "search", placeholder: "Filter", ariaLabel: "Filter the rows" });
    status.className = "faint";
    input.addEventListener("input", () => filterBy(table, input.value, status));
    table.parentElement.before(input, status);
  }
}
