// Choosing a table, and showing how it was read.

import { call, get, post, reporting } from "./api.js";
import { field } from "./fields.js";

const TYPES = { integer: "whole numbers", float: "numbers", text: "text", timestamp: "dates or times" };
const FORMATS = { csv: "text", xlsx: "a workbook", parquet: "Parquet", arrow: "Arrow", json: "JSON" };
const PERIOD_NAME = /(^|[\s_.-])(date|timestamp)($|[\s_.-])|datum$|^(day|week|month|year|period|step|time|ts)$/i;
const MARKS = { ",": "commas", ";": "semicolons", "|": "bars", tab: "tabs", space: "spaces" };
const ROLES = { use: "Used", ids: "Names the rows", out: "Left out" };

/** The stored table, and the roles that the user has given its columns. */
export const table = { dataset: null, roles: new Map() };
let [file, optionFields, latest] = [null, [], 0];

/** The service keeps no file names, so this browser remembers them for the list of jobs. */
export const nameOfTable = (id) => localStorage.getItem(`trimwatch table ${id}`);

function describe({ rows, columns, reading }) {
  const facts = present([
    MARKS[reading.delimiter] && `${MARKS[reading.delimiter]} between cells`,
    reading.decimal === "," && "decimal commas",
    reading.header === false && "no header",
    reading.sheet && `sheet ${reading.sheet}`,
    reading.encoding && reading.encoding !== "utf-8" && `encoding ${reading.encoding}`,
    reading.dates && `${reading.dates === "dmy" ? "days" : "months"} first in dates`,
    reading.skipped_rows > 0 && `${counted(reading.skipped_rows, "row")} skipped`,
  ]);
  const how = facts.length ? `: ${facts.join(", ")}` : "";
  return `${counted(rows, "row")} and ${counted(columns.length, "column")}, read as ${FORMATS[reading.format]}${how}.`;
}

async function store(onChange) {
  const [turn, old, { name }] = [++latest, table.dataset, file];
  // The service refuses this while a job uses the table, which is as it should be.
  const discard = (dataset) => call(`/v1/datasets/${dataset.id}`, { method: "DELETE" })
    .then(() => localStorage.removeItem(`trimwatch table ${dataset.id}`), () => {});
  if (old) discard(old);
  Object.assign(table, { dataset: null, roles: new Map() });
  byId("file-name").textContent = name;
  byId("reading").textContent = "Reading…";
  byId("read-options").hidden = false;
  fill(byId("read-notes"));
  onChange();
  await reporting("read-problem", async () => {
    const dataset = await sendFile();
    if (turn !== latest) return discard(dataset);
    table.dataset = dataset;
    localStorage.setItem(`trimwatch table ${dataset.id}`, name);
    const notes = dataset.reading.warnings ?? [];
    fill(byId("read-notes"), notes.map(({ message }) => element("p", { className: "notice" }, message)));
  });
  if (turn !== latest) return;
  byId("reading").textContent = table.dataset ? describe(table.dataset) : "It could not be read.";
  onChange();
}

function sendFile() {
  const pairs = optionFields.flatMap(({ name, read }) => [read().value ?? []].flat().map((value) => [name, value]));
  return post(`/v1/datasets?${new URLSearchParams(pairs)}`, file, file.type || "application/octet-stream");
}

async function showOptions() {
  if (optionFields.length) return;
  const { parameters } = (await get("/openapi.json")).paths["/v1/datasets"].post;
  optionFields = parameters.filter((one) => one.in === "query").map(({ name, schema }) => field(name, schema));
  fill(byId("read-options").querySelector(".fields"), optionFields.map(({ node }) => node));
}

export function startTable(onChange) {
  const choose = (chosen) => {
    if (!chosen) return;
    file = chosen;
    byId("read-options").querySelector("form").reset();
    byId("file").value = "";
    store(onChange);
  };
  byId("choose").onclick = () => byId("file").click();
  byId("file").onchange = ({ target }) => choose(target.files[0]);
  byId("example").onclick = () => reporting("read-problem", async () =>
    choose(new File([await (await call("/page/payments.csv")).blob()], "payments.csv")));
  byId("read-options").ontoggle = () => reporting("problem", showOptions);
  byId("read-options").onsubmit = (event) => {
    event.preventDefault();
    store(onChange);
  };
  for (const type of ["dragover", "dragleave", "drop"]) {
    addEventListener(type, (event) => {
      event.preventDefault();
      document.body.classList.toggle("dragging", type === "dragover");
      if (type === "drop") choose(event.dataTransfer.files[0]);
    });
  }
}

/** The role that the service gives a column unless it is told otherwise, and why. */
function usualRole(name, takesAny) {
  const { types, reading } = table.dataset;
  const isNumeric = types[name] === "integer" || types[name] === "float";
  const isTime = types[name] === "timestamp" || PERIOD_NAME.test(name);
  if (name === reading.row_ids_from && !(takesAny && isTime)) return ["ids", ""];
  if (reading.left_out?.includes(name)) return ["out", ""];
  if (takesAny && (types[name] === "timestamp" || name === reading.row_ids_from)) return ["use", " as a time"];
  if (takesAny) return ["use", isNumeric && !reading.id_columns.includes(name) ? "" : " as a category, if its values repeat"];
  if (reading.id_columns.includes(name)) return ["out", " as an id or a code"];
  return isNumeric ? ["use", ""] : ["out", ", since this method needs numbers"];
}

export function showColumns(takesAny) {
  const { columns, types } = table.dataset;
  const rows = columns.map((name) => {
    const [usual, why] = usualRole(name, takesAny);
    const roles = Object.entries(ROLES).map(([role, text]) => option(role, role === usual ? text + why : text));
    const onchange = ({ target }) => table.roles.set(name, target.value);
    const select = element("select", { ariaLabel: `Role of ${name}`, onchange }, roles);
    select.value = table.roles.get(name) ?? usual;
    return element("tr", {}, [name, TYPES[types[name]], select].map((cell) => element("td", {}, cell)));
  });
  const head = element("tr", {}, ["Column", "Holds", "Role"].map((title) => element("th", {}, title)));
  fill(byId("columns").querySelector("table"), head, rows);
}

/** The fields of a request that say which table and columns to use. Usual roles go unsaid. */
export function tableRequest(takesAny) {
  const { id, columns } = table.dataset;
  const roleOf = (name) => table.roles.get(name) ?? usualRole(name, takesAny)[0];
  const changed = columns.filter((name) => roleOf(name) !== usualRole(name, takesAny)[0]);
  const [features, ids] = [columns.filter((name) => roleOf(name) === "use"), changed.filter((name) => roleOf(name) === "ids")];
  if (ids.length > 1) throw new Error("Only one column can name the rows.");
  if (changed.length && !features.length) throw new Error("Every column is left out. Use at least one.");
  return { dataset_id: id, id_column: ids[0], features: changed.length > ids.length ? features : undefined };
}
