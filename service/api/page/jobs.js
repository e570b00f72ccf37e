// Following a job to its report, and the list of recent ones.

import { call, get, post, reporting } from "./api.js";
import { nameOfTable } from "./table.js";

const STATUSES = { queued: "waiting", running: "running", succeeded: "done", failed: "failed", cancelled: "cancelled" };
const GOALS = { screen: "Odd rows in", cluster: "Groups in" };
const isUnended = ({ status }) => status === "queued" || status === "running";

function titleOf({ request }) {
  const [name, columns] = [nameOfTable(request.dataset_id), request.features ?? []];
  const goal = request.model ? "Scores of" : GOALS[request.method] ?? `${request.method} on`;
  return name ? `${goal} ${name}` : `${goal} a table of ${columns.slice(0, 3).join(", ")}${columns.length > 3 ? "…" : ""}`;
}

export async function showRecent() {
  const { items } = await get("/v1/jobs?limit=10");
  const rows = items.map((job) => element(
    "tr",
    {},
    element("td", {}, element("a", { href: `/#job=${job.id}` }, titleOf(job))),
    element("td", { className: job.status }, STATUSES[job.status]),
    element("td", { className: "quiet" }, new Date(job.created_at).toLocaleString([], { dateStyle: "medium", timeStyle: "short" })),
  ));
  fill(byId("recent").querySelector("table"), rows);
  byId("recent").hidden = !items.length;
}

function showProgress(text, { done, total } = {}) {
  const bar = document.querySelector("progress");
  byId("status").textContent = text;
  bar.hidden = false;
  if (done) Object.assign(bar, { max: total, value: done });
  else bar.removeAttribute("value");
}

function showReport(job, html, query) {
  const frame = element("iframe", { title: "Report", sandbox: "allow-scripts allow-downloads", src: "/page/frame.html" });
  frame.addEventListener("load", () => frame.contentWindow.postMessage(html, "*"), { once: true });
  fill(byId("report"), frame);
  byId("waiting").hidden = true;
  byId("report").hidden = byId("saving").hidden = false;
  byId("save-report").onclick = () => download("report.html", html, "text/html");
  byId("save-rows").onclick = () => reporting("problem", async () => {
    const reply = await call(`${job.links.rows}?${new URLSearchParams([...query, ["format", "csv"]])}`);
    download("all-rows.csv", await reply.blob(), "text/csv");
  });
}

/** `query` may name a fit. `signal` says that the user has gone elsewhere. */
export async function follow(id, query, signal) {
  const path = `/v1/jobs/${encodeURIComponent(id)}`;
  byId("job-problem").textContent = "";
  byId("cancel").hidden = true;
  byId("cancel").onclick = () => reporting("job-problem", () => post(`${path}/cancel`));
  showProgress("Looking for the job…");
  let heading = "There is no report to show";
  try {
    let job = await get(path);
    while (!signal.aborted && isUnended(job)) {
      const { done, total } = job.progress;
      const share = total > 1 ? `: ${done.toLocaleString("en")} of ${counted(total, job.request.model ? "row" : "fit")}` : "…";
      byId("cancel").hidden = false;
      showProgress(job.status === "queued" ? "Waiting for a worker…" : `Working${share}`, job.progress);
      job = await get(path, { Prefer: "wait=0.5" });
    }
    if (signal.aborted) return;
    byId("cancel").hidden = true;
    byId("job-name").textContent = titleOf(job);
    if (job.status !== "succeeded") {
      heading = job.error ? "The job failed" : "The job was cancelled";
      throw new Error(job.error?.detail ?? "");
    }
    showProgress("Making the report…");
    const html = await (await call(`${job.links.report}?${query}`)).text();
    if (!signal.aborted) showReport(job, html, query);
  } catch ({ message }) {
    if (signal.aborted) return;
    byId("status").textContent = heading;
    byId("job-problem").textContent = message.replaceAll("`", "");
    document.querySelector("progress").hidden = true;
  }
}
