// The report's data, and what the reader has chosen. A row is known by its place in `data.rows`.

async function unpack(text) {
  if (text.startsWith("{")) return JSON.parse(text);
  const letters = atob(text);
  const bytes = new Uint8Array(letters.length);
  for (let at = 0; at < bytes.length; at++) bytes[at] = letters.charCodeAt(at);
  return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"))).json();
}

const data = await unpack(byId("data").textContent);
const everyRow = data.rows.map((_, row) => row);
const fits = new Map(data.fits.map((fit) => [fit.index, fit]));
const state = { fit: data.fits[0], selected: new Set(), colorBy: null, message: "" };
const listeners = [];

function update(changes) {
  Object.assign(state, { message: "" }, changes);
  // What is above a plot may change its height, and the plot must stay under the pointer.
  const held = document.querySelector("figure:hover, #rows:hover");
  const top = held?.getBoundingClientRect().top;
  for (const listener of listeners) listener(changes);
  if (held) scrollBy(0, held.getBoundingClientRect().top - top);
}

function showFit(index) {
  const message = `Fit ${index} is not in this page: it failed, or the table is too large for all.`;
  update(fits.has(index) ? { fit: fits.get(index) } : { message });
}

function toggleRow(row) {
  const selected = new Set(state.selected);
  if (!selected.delete(row)) selected.add(row);
  update({ selected });
}

/** The index of the grid point that differs from the shown one only in its step on this axis. */
function stepTo(axis, step) {
  return state.fit.index + (step - stepOn(axis)) * strideOf(axis);
}
const strideOf = (axis) => data.grid.slice(axis + 1).reduce((all, { values }) => all * values.length, 1);
const stepOn = (axis) => Math.floor(state.fit.index / strideOf(axis)) % data.grid[axis].values.length;

const [KEPT, SNIPPED, TRIMMED, FLAGGED] = [0, 1, 2, 3];
const VERDICTS = ["kept", "has snipped cells", "trimmed", "flagged"];
const NAMED_COLORS = { alert: "#c62f25", ink: "#1c2430", muted: "#8b95a1" };
// No cluster is red, which is kept for alerts.
const PALETTE = [
  "#3b6fb6", "#e39a1f", "#1f9e89", "#8e5fc2", "#58b8e8", "#7d8f22",
  "#e07fb8", "#8a5a2b", "#1b3a6b", "#8fd17a", "#0b5d46", "#d6c531",
];

function colorOf(color) {
  const beyond = `hsl(${35 + ((color * 137.5) % 290)} 55% ${35 + (color % 3) * 13}%)`;
  return NAMED_COLORS[color] ?? PALETTE[color] ?? beyond;
}

const clusterColor = (cluster, fit = state.fit) => colorOf(fit.colors[Math.max(cluster, 0)] ?? 0);
const nameOf = (row) => data.ids?.[row] || `row ${data.rows[row]}`;
const hasClusters = () => state.fit.colors.length > 1;

/** The distinct values of a column, if they are few enough to be known groups. */
function groupsOf(column) {
  const found = new Set();
  for (const value of data.cells[column]) if (found.add(value).size > 20 || (typeof value === "number" && value % 1)) return [];
  return [...found].sort(compare);
}

/** Numbers by size and text as a reader would sort it. Empty cells come last. */
function compare(a, b) {
  if (a == null || b == null) return (a == null) - (b == null);
  return typeof a === "number" ? a - b : COLLATOR.compare(a, b);
}
const COLLATOR = new Intl.Collator("en", { numeric: true });

function rowColor(row, mark, fit = state.fit) {
  const { colorBy } = state;
  if (colorBy) return colorOf(colorBy.groups.indexOf(data.cells[colorBy.column][row]));
  if (mark === KEPT) return clusterColor(fit.labels[row], fit);
  return colorOf(mark === TRIMMED && data.flags ? "ink" : "alert");
}

function describeRow(row) {
  const { labels, marks, scores, whys } = state.fit;
  const facts = [
    hasClusters() && labels[row] >= 0 && `cluster ${labels[row]}`,
    marks[row] !== KEPT && VERDICTS[marks[row]],
    `score ${brief(scores[row])}`,
  ];
  return present([nameOf(row), present(facts).join(", "), whys[row]]).join("\n");
}
