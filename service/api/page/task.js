// Choosing what to find, and submitting the job.

import { post, reporting } from "./api.js";
import { field, firstParagraph } from "./fields.js";
import { showColumns, startTable, table, tableRequest } from "./table.js";

const FOREMOST = ["alert_rate", "k", "alpha"];
let [methods, fields] = [[], []];

const chosenMethod = () => methods.find(({ name }) => name === (byId("task").elements.goal.value || byId("method").value));
const takesAnyColumn = (method) => "categorical" in method.params_schema.properties;

function showTask() {
  byId("task").hidden = byId("columns").hidden = !table.dataset;
  if (!table.dataset) return;
  const [method, isOther] = [chosenMethod(), !byId("task").elements.goal.value];
  const { properties, required = [] } = method.params_schema;
  fields = Object.entries(properties).map(([name, schema]) => field(name, schema, table.dataset.columns));
  const { true: main = [], false: more = [] } = Object.groupBy(fields, ({ name }) =>
    isOther && [...required, ...FOREMOST].includes(name));
  fill(byId("main-fields"), main.map(({ node }) => node));
  fill(byId("more-fields"), more.map(({ node }) => node));
  byId("more").hidden = !more.length;
  byId("other").hidden = !isOther;
  byId("about").textContent = isOther ? firstParagraph(method.description) : "";
  byId("task-problem").textContent = "";
  showColumns(takesAnyColumn(method));
}

async function submit() {
  const method = chosenMethod();
  const request = { method: method.name, ...tableRequest(takesAnyColumn(method)), params: {}, grid: {} };
  for (const { name, read } of fields) {
    const { value, several } = read();
    [request.params[name], request.grid[name]] = [value, several];
  }
  location.hash = `job=${(await post("/v1/jobs", request)).id}`;
}

export function startTask(known) {
  methods = known;
  fill(byId("method"), methods.map(({ name }) => option(name, name)));
  byId("method").value = "tclust";
  startTable(showTask);
  byId("task").onchange = ({ target }) => (target.name === "goal" || target.id === "method") && showTask();
  byId("task").onsubmit = async (event) => {
    event.preventDefault();
    byId("run").disabled = true;
    await reporting("task-problem", submit);
    byId("run").disabled = false;
  };
}
