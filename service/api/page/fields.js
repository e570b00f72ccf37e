// Form fields made from JSON Schema.

const plain = (text = "") => text.replaceAll("`", "").replace(/\s+/g, " ");
export const firstParagraph = (text) => plain(text.split("\n\n")[0]);

function numbersIn(name, text, isWhole) {
  if (!isWhole && /\d,\d/.test(text)) {
    throw new Error(`In ${name}, write decimals with a point, and put a space between several numbers.`);
  }
  const numbers = text.split(/[\s,;]+/).filter(Boolean).map(Number);
  if (!numbers.length || !numbers.every(Number.isFinite)) throw new Error(`${name} takes numbers, not “${text}”.`);
  return numbers;
}

function parsed(name, text, { type, items }) {
  if (type === "number" || type === "integer") {
    const numbers = numbersIn(name, text, type === "integer");
    return numbers.length > 1 ? { several: numbers } : { value: numbers[0] };
  }
  if (type === "string") return { value: text };
  if (items?.type === "string" && !/^[[{]/.test(text)) return { value: text.split(",").map((part) => part.trim()) };
  if (items?.type === "integer" && !text.startsWith("[")) return { value: numbersIn(name, text, true) };
  try {
    return { value: JSON.parse(text) };
  } catch {
    throw new Error(`${name} takes JSON, such as ${type === "object" ? '{"amount": "high"}' : "[[1, 2], [3, 4]]"}.`);
  }
}

/**
 * A labelled control, and `read`, which gives its `value`, `several` values, or nothing if it is empty.
 * With `columns`, a text parameter is the name of one of them.
 */
export function field(name, schema, columns) {
  const kind = schema.anyOf?.find(({ type }) => type !== "null") ?? schema;
  const choices = kind.enum ?? { boolean: [true, false], string: columns }[kind.type];
  const spoken = (value) => (typeof value === "boolean" ? (value ? "yes" : "no") : value.toLocaleString("en", { maximumSignificantDigits: 6 }));
  const control = choices
    ? element("select", { name }, option("", ""), choices.map((choice, at) => option(at, spoken(choice))))
    : element("input", { name, autocomplete: "off", placeholder: { array: "a list, with commas", object: "JSON" }[kind.type] ?? "" });
  const usual = schema.default != null && schema.default.length !== 0 && ` Usually ${spoken(schema.default)}.`;
  const read = () => {
    const text = control.value.trim();
    return !text ? {} : choices ? { value: choices[text] } : parsed(name, text, kind);
  };
  const node = element("label", {}, name, control, element("small", {}, plain(schema.description), usual));
  return { name, node, control, read };
}
