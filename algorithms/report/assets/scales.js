// From values to pixels, and the ticks along the way.

function brief(value, digits = 4) {
  if (value == null) return "";
  const size = Math.abs(value);
  if (size >= 1e10 || (size && size < 1e-4)) return (+value.toPrecision(digits)).toExponential();
  return value.toLocaleString("en", { maximumSignificantDigits: digits });
}

/** The middle goes, since long names often differ only at their ends. */
function shorten(text, most) {
  const half = Math.max(Math.floor((most - 1) / 2), 1);
  const letters = [...text];
  return letters.length > most ? [...letters.slice(0, half), "…", ...letters.slice(-half)].join("") : text;
}

const clamp = (value, low, high) => Math.min(Math.max(value, low), high);

/** The least and the greatest of some lists of values, of which an axis can show only some. */
function extent(lists, log = false) {
  let [low, high] = [Infinity, -Infinity];
  for (const values of lists) {
    for (const value of values) {
      if (!Number.isFinite(value) || (log && value <= 0)) continue;
      if (value < low) low = value;
      if (value > high) high = value;
    }
  }
  return low <= high ? [low, high] : [1, 1];
}

/** A function from values to pixels, with `invert`, and `pinned` to keep far values at the edge. */
function scaleOf(axis, range, from, to) {
  const forward = axis.log ? (value) => Math.log10(Math.max(value, 1e-300)) : (value) => value;
  let [low, high] = range.map(forward);
  const margin = axis.tight ? 0 : 0.04 * (high - low) || 0.05 * Math.abs(low) || 0.5;
  [low, high] = [low - margin, high + margin];
  const place = (value) => clamp(from + ((forward(value) - low) / (high - low)) * (to - from), -1e5, 1e5);
  const [least, most] = [Math.min(from, to) + 3, Math.max(from, to) - 3];
  place.pinned = (value) => clamp(place(value), least, most);
  place.invert = (pixel) => {
    const value = low + ((pixel - from) / (to - from)) * (high - low);
    return axis.log ? 10 ** value : value;
  };
  place.ticks = (room) => {
    const count = Math.max(Math.abs(to - from) / room, 2);
    const ticks = axis.ticks ?? (axis.log ? logTicks : evenTicks)(low, high, count).map(labelled);
    return ticks.filter(([value]) => Math.abs(place(value) - place.pinned(value)) <= 3);
  };
  return place;
}

const labelled = (value) => [value, brief(value, 12)];

function evenTicks(low, high, count) {
  const rough = (high - low) / count;
  const power = 10 ** Math.floor(Math.log10(rough));
  const step = power * ([1, 2, 5].find((digit) => digit * power >= 0.75 * rough) ?? 10);
  const first = Math.ceil(low / step);
  const length = clamp(Math.floor(high / step) - first + 1, 0, 50) || 0;
  return Array.from({ length }, (_, at) => (first + at) * step + 0);
}

function logTicks(low, high, count) {
  if (high - low < 0.8) return evenTicks(10 ** low, 10 ** high, count);
  const digits = [[1, 2, 5], [1, 3]].find((some) => some.length * (high - low) <= 1.3 * count) ?? [1];
  const powers = evenTicks(low - 1, high, Math.min(count + 1, high - low + 1));
  return powers.filter(Number.isInteger).flatMap((power) => digits.map((digit) => digit * 10 ** power));
}

/** From pale to dark blue, for a share from 0 to 1. */
function shade(share) {
  const stops = [[250, 246, 214], [150, 210, 190], [58, 150, 190], [36, 72, 150], [16, 24, 64]];
  const at = clamp(share || 0, 0, 0.9999) * (stops.length - 1);
  const [from, to] = stops.slice(Math.floor(at));
  return `rgb(${from.map((part, channel) => Math.round(part + (to[channel] - part) * (at % 1)))})`;
}
