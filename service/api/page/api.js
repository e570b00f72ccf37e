// Calls to the public API. The key goes in a header, and never in an address.

const KEY = "trimwatch key";
let asking = null;

/** Shows the key's form, and resolves once one has been given. All waiting calls share it. */
function askForKey(refusal) {
  const form = byId("key");
  return (asking ??= new Promise((resolve) => {
    byId("problem").textContent = refusal;
    form.hidden = false;
    byId("key-text").focus();
    form.onsubmit = (event) => {
      event.preventDefault();
      // A header can hold only these letters, and so can a key.
      sessionStorage.setItem(KEY, byId("key-text").value.replace(/[^!-~]/g, "") || "?");
      byId("problem").textContent = byId("key-text").value = "";
      form.hidden = true;
      asking = null;
      resolve();
    };
  }));
}

/** The reply, or an error with the service's own words. */
export async function call(path, { headers = {}, ...options } = {}) {
  const key = sessionStorage.getItem(KEY);
  const authorization = key ? { Authorization: `Bearer ${key}` } : {};
  const reply = await fetch(path, { ...options, headers: { ...headers, ...authorization } }).catch(() => {
    throw new Error("The service does not answer. Check that it is running, and try again.");
  });
  byId("forget").hidden = !key || reply.status === 401;
  if (reply.ok) return reply;
  const { detail = `The service answered with status ${reply.status}.` } = await reply.json().catch(() => ({}));
  if (reply.status === 415) throw new Error("Choose a CSV, xlsx, Parquet or Arrow file. Save an old .xls workbook as xlsx first.");
  if (reply.status !== 401) throw new Error(detail);
  if (key === sessionStorage.getItem(KEY)) await askForKey(key ? detail : "");
  return call(path, { headers, ...options });
}

export const get = async (path, headers) => (await call(path, { headers })).json();

export async function post(path, body, type = "application/json") {
  const content = body instanceof Blob ? body : JSON.stringify(body);
  return (await call(path, { method: "POST", body: content, headers: { "Content-Type": type } })).json();
}

/** Runs an action, and says in the element with this id what went wrong, if anything did. */
export async function reporting(id, action) {
  byId(id).textContent = "";
  try {
    await action();
  } catch (error) {
    byId(id).textContent = error.message.replaceAll("`", "");
  }
}

byId("forget").onclick = () => {
  sessionStorage.removeItem(KEY);
  location.reload();
};
