// Elements are built from nodes and never parsed from text, so a user's text stays text.

const byId = (id) => document.getElementById(id);
const present = (children) => children.flat().filter((child) => child || child === 0);

/** An HTML element with these properties and children. Children that are false or null drop out. */
function element(tag, properties = {}, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...present(children));
  return made;
}

function fill(parent, ...children) {
  parent.replaceChildren(...present(children));
}

const option = (value, text) => element("option", { value }, text);
const counted = (count, thing) => `${count.toLocaleString("en")} ${thing}${count === 1 ? "" : "s"}`;

function download(name, content, type) {
  const href = URL.createObjectURL(new Blob([content], { type }));
  element("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
