// Shows the start, or the job that the address names.

import { get, reporting } from "./api.js";
import { follow, showRecent } from "./jobs.js";
import { startTask } from "./task.js";

let [leaving, isStarted] = [null, false];

async function route() {
  leaving?.abort();
  const { signal } = (leaving = new AbortController());
  // The service also sends this page for a report that it cannot give yet.
  const [, id] = /^#job=(.+)/.exec(location.hash) ?? /^\/v1\/jobs\/(.+)\/report$/.exec(location.pathname) ?? [];
  byId("start").hidden = byId("report").hidden = byId("saving").hidden = true;
  byId("waiting").hidden = !id;
  fill(byId("report"));
  fill(byId("job-name"));
  if (id) return follow(id, new URLSearchParams(location.search), signal);
  if (!isStarted) startTask((await get("/v1/methods")).items);
  isStarted = true;
  byId("start").hidden = signal.aborted;
  await showRecent();
}

addEventListener("hashchange", () => reporting("problem", route));
reporting("problem", route);
