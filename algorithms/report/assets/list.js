// The list of rows, to sort, search and save.

const PAGE_ROWS = 100;
const [FITTING_COLUMNS, MOST_LISTED_COLUMNS] = [7, 40];
// A report saves its CSV offline, so it cannot share this guard with the service's downloads.
const FORMULA = /^(\s*[=+\-@]|[\t\r])/;
const list = { page: 0, sortBy: null, isRising: false, rows: [] };

/** Each has a title and a `value` for a row. `cell` is its place among the table's own columns. */
function listColumns() {
  const { labels, marks, scores, memberships, subgroups, whys } = state.fit;
  const own = data.names.map((title, cell) => ({ title, cell, value: (row) => data.cells[cell][row] }));
  const idColumn = data.ids && own.find(({ value }) => everyRow.every((row) => String(value(row) ?? "") === data.ids[row]));
  const isUnclustered = list.rows.every((row) => labels[row] < 0);
  const kinds = new Set(list.rows.map((row) => marks[row]));
  return present([
    idColumn || (data.ids && { title: "Id", value: (row) => data.ids[row] }),
    { title: "Row", value: (row) => data.rows[row], isHidden: Boolean(data.ids) },
    { title: "Verdict", value: (row) => VERDICTS[marks[row]], isHidden: kinds.size < 2 },
    hasClusters() && { title: "Cluster", value: (row) => (labels[row] < 0 ? null : labels[row]), isHidden: isUnclustered },
    subgroups && { title: "Subgroup", value: (row) => (labels[row] < 0 ? null : subgroups[row]), isHidden: isUnclustered },
    memberships && { title: "Membership", value: (row) => (labels[row] < 0 ? null : memberships[row]), isHidden: isUnclustered },
    { title: "Score", value: (row) => scores[row], show: (score) => brief(score, 3) },
    { title: "Why", value: (row) => whys[row] || null, isWhy: true, isHidden: !list.rows.some((row) => whys[row]) },
    ...own.filter((column) => column !== idColumn),
  ]).map((column) => ({ ...column, key: column.cell ?? column.title }));
}

function markedTitle() {
  const words = [FLAGGED, TRIMMED].filter((mark) => state.fit.counts[mark]).map((mark) => VERDICTS[mark]);
  if (state.fit.counts[SNIPPED]) words.push("snipped");
  return words.length > 0 && `${words.join(" and ")} rows`.replace(/^./, (letter) => letter.toUpperCase());
}

function listedRows() {
  const { marks, scores, whys } = state.fit;
  const scopes = { marked: (row) => marks[row] !== KEPT, selected: (row) => state.selected.has(row), all: () => true };
  const wanted = byId("search").value.trim().toLowerCase();
  const holds = (value) => value != null && String(value).toLowerCase().includes(wanted);
  const matches = (row) => !wanted || holds(nameOf(row)) || holds(whys[row]) || data.cells.some((cells) => holds(cells[row]));
  const rows = everyRow.filter(scopes[byId("scope").value]).filter(matches);
  return rows.sort((a, b) => marks[b] - marks[a] || scores[b] - scores[a]);
}

function drawList({ keepsPage = false } = {}) {
  list.rows = listedRows();
  const columns = listColumns();
  const sorted = columns.find(({ key }) => key === list.sortBy);
  if (sorted) {
    const isEmpty = (row) => sorted.value(row) == null;
    list.rows.sort((a, b) => isEmpty(a) - isEmpty(b) || (list.isRising ? 1 : -1) * compare(sorted.value(a), sorted.value(b)));
  }
  list.page = keepsPage ? clamp(list.page, 0, Math.max(Math.ceil(list.rows.length / PAGE_ROWS) - 1, 0)) : 0;
  const first = list.page * PAGE_ROWS;
  const rows = list.rows.slice(first, first + PAGE_ROWS);
  const shown = inSight(columns.filter(({ isHidden }) => !isHidden), rows);
  for (const column of shown) column.isNumber = rows.some((row) => typeof column.value(row) === "number");
  fill(
    byId("rows"),
    element("thead", {}, element("tr", {}, shown.map(headerCell))),
    element("tbody", {}, rows.map((row) => listRow(row, shown))),
  );
  if (!keepsPage) byId("rows").parentNode.scrollTop = 0;
  const total = counted(list.rows.length, "row");
  byId("count").textContent = list.rows.length > PAGE_ROWS ? `${first + 1} to ${first + rows.length} of ${total}` : total;
  byId("previous").disabled = !first;
  byId("next").disabled = first + PAGE_ROWS >= list.rows.length;
  byId("previous").hidden = byId("next").hidden = list.rows.length <= PAGE_ROWS;
}

/** In a table too wide for the screen, the columns most often blamed in these rows come first. */
function inSight(columns, rows) {
  if (data.names.length <= FITTING_COLUMNS) return columns;
  const blame = Map.groupBy(rows.flatMap((row) => blamedIn(row)), (cell) => cell);
  const weight = ({ cell }, at) => (cell == null || !at ? rows.length + 1 : blame.get(cell)?.length ?? 0);
  const weights = new Map(columns.map((column, at) => [column, weight(column, at)]));
  return columns.toSorted((a, b) => weights.get(b) - weights.get(a)).slice(0, MOST_LISTED_COLUMNS);
}

const blamedIn = (row) => (state.fit.marks[row] !== KEPT && state.fit.blamed[row]) || [];

function headerCell({ title, key, isNumber }) {
  const onclick = () => {
    Object.assign(list, { isRising: list.sortBy === key ? !list.isRising : !isNumber, sortBy: key });
    drawList();
    byId("rows").querySelector("[aria-sort] button").focus();
  };
  const ariaSort = list.sortBy === key ? (list.isRising ? "ascending" : "descending") : null;
  return element("th", { ariaSort, className: isNumber ? "number" : "" }, element("button", { onclick, title }, shorten(title, 28)));
}

function listRow(row, columns) {
  const cells = columns.map(({ value, show, cell, isNumber, isWhy }) => {
    const found = value(row);
    const text = show?.(found) ?? String(isNumber && found % 1 ? +found.toPrecision(Math.abs(found) < 1e4 ? 6 : 12) : found ?? "");
    const kinds = [isNumber && "number", isWhy && "why", blamedIn(row).includes(cell) && "blamed"];
    return element("td", { className: present(kinds).join(" "), title: isWhy ? "" : found ?? "" }, text);
  });
  const onclick = () => toggleRow(row);
  const onkeydown = ({ key, currentTarget: { rowIndex } }) => {
    if (key !== "Enter") return;
    onclick();
    byId("rows").rows[rowIndex]?.focus(); // The list has been made anew.
  };
  return element("tr", { onclick, onkeydown, tabIndex: 0, ariaSelected: String(state.selected.has(row)) }, cells);
}

/** A leading apostrophe keeps a spreadsheet from running text as a formula. */
function csvField(value) {
  if (typeof value !== "string") return value ?? "";
  return `"${(FORMULA.test(value) ? `'${value}` : value).replaceAll('"', '""')}"`;
}

function saveList() {
  const columns = listColumns();
  const isTaken = (title) => columns.some((other) => other.cell == null && other.title === title);
  const titles = columns.map(({ title, cell }) => (cell != null && isTaken(title) ? `data_${title}` : title));
  const lines = [titles, ...list.rows.map((row) => columns.map(({ value }) => value(row)))];
  download("rows.csv", `\ufeff${lines.map((line) => `${line.map(csvField).join(",")}\r\n`).join("")}`, "text/csv");
}

function describeList() {
  const { counts, marks } = state.fit;
  const [marked, scope] = [markedTitle(), byId("scope")];
  const absent = counts[SNIPPED] + counts[TRIMMED] + counts[FLAGGED] - marks.filter(Boolean).length;
  const before = scope.options.length > 2 || scope.value === "selected" ? scope.value : "";
  const everyTitle = sampleNote() ? "All rows in this page" : "All rows";
  fill(scope, marked && option("marked", marked), option("all", everyTitle), option("selected", "Selected rows"));
  if (marked && before) scope.value = before;
  byId("list-title").textContent = marked || "The rows, worst fit first";
  byId("list-note").textContent = present([
    counts[TRIMMED] > 0 && "A trimmed row fits worst and was left out of the estimates; it need not be wrong.",
    data.snips ? "Red cells are to blame. In a row that is kept they are snipped: left out of the fit." : `A higher score is more unusual${marked ? ", and red cells are to blame" : ""}.`,
    !data.ids && "Row is the place in the table, counted from 0.",
    listColumns().length > MOST_LISTED_COLUMNS && "Only the columns most often blamed are shown; the CSV has all.",
    absent > 0 && `${counted(absent, "more row")} would make this page too large: the job's rows have them all.`,
  ]).join(" ");
}

function startList() {
  const turn = (pages) => () => {
    list.page += pages;
    drawList({ keepsPage: true });
    byId("rows").parentNode.scrollTop = 0;
  };
  byId("search").oninput = byId("scope").onchange = () => drawList();
  byId("previous").onclick = turn(-1);
  byId("next").onclick = turn(1);
  byId("save").onclick = saveList;
  listeners.push(({ fit, selected }) => {
    if (fit) describeList();
    // Rows that were selected in a plot must come into sight.
    const isHere = byId("rows").matches(":hover, :focus-within");
    if (selected?.size && !isHere) byId("scope").value = "selected";
    if (selected?.size === 0 && byId("scope").value === "selected") byId("scope").selectedIndex = 0;
    drawList({ keepsPage: isHere });
  });
}
