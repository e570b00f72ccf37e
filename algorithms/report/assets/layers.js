// The kinds of layer that a plot is made of. Rows and cells go on a canvas, since there may be tens
// of thousands; curves and text go in SVG. Each kind draws itself, and returns what can be pointed
// at: `near(x, y)` gives a distance with a row, a fit or a tip, and `within(box)` gives rows.

const GLYPHS = ["●", "■", "✕", "◆"];
const NAMED_ROWS = 8;

function shape(tag, attributes, text = "") {
  const made = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, value);
  made.textContent = text;
  return made;
}

function drawMark(pen, x, y, mark, color, size) {
  pen.fillStyle = pen.strokeStyle = color;
  pen.beginPath();
  if (mark === KEPT) pen.arc(x, y, size, 0, 7);
  else if (mark === SNIPPED) pen.rect(x - size, y - size, 2 * size, 2 * size);
  else if (mark === TRIMMED) {
    for (const side of [size + 0.5, -size - 0.5]) {
      pen.moveTo(x - size - 0.5, y - side);
      pen.lineTo(x + size + 0.5, y + side);
    }
  } else for (const [a, b] of [[1, 0], [0, 1], [-1, 0], [0, -1]]) pen.lineTo(x + 1.6 * a * size, y + 1.6 * b * size);
  mark === TRIMMED ? pen.stroke() : pen.fill();
}

/** Points, each {x, y} in pixels with a row, a fit or a tip, as things to point at. */
function targets(points) {
  return {
    near(x, y) {
      let [best, least] = [null, Infinity];
      for (const point of points) {
        const square = (point.x - x) ** 2 + (point.y - y) ** 2;
        if (square < least) [best, least] = [point, square];
      }
      return best && { ...best, distance: Math.sqrt(least) };
    },
    within: (box) => points.filter(({ x, y, row }) => row != null && box.holds(x, y)).map(({ row }) => row),
  };
}

/** Write the rows' names beside their points, where they cover no other name. */
function nameRows(points, { marks, box }) {
  const taken = [];
  for (const { x, y, row } of points) {
    const text = shorten(nameOf(row), 18);
    const width = 7 * text.length;
    const left = x + 8 + width > box.right ? x - 8 - width : x + 8;
    if (taken.some((other) => Math.abs(other.y - y) < 12 && left < other.right && other.left < left + width)) continue;
    taken.push({ y, left, right: left + width });
    const place = left > x ? { x: left } : { x: x - 8, "text-anchor": "end" };
    marks.append(shape("text", { class: "name", ...place, y: Math.max(y + 4, box.top + 10) }, text));
  }
}

const LAYERS = {
  /** A curve, with gaps at nulls. With `fits`, each of its points is a fit to click. */
  line({ x: xs, y: ys, color, name, tip, width = 1.6, dash, fits: indices, inert }, { x, y, marks }) {
    const stroke = colorOf(color);
    const points = [];
    let path = "";
    xs.forEach((value, at) => {
      if (value == null || ys[at] == null) return;
      const point = { x: x(value), y: y(ys[at]), fit: indices?.[at] };
      point.tip = () => present([tip || name, `${brief(ys[at])} at ${brief(value, 7)}`]).join("\n");
      path += `${xs[at - 1] == null || ys[at - 1] == null ? "M" : "L"}${point.x.toFixed(1)} ${point.y.toFixed(1)}`;
      points.push(point);
    });
    const style = { fill: "none", stroke, "stroke-width": width, "stroke-linejoin": "round" };
    marks.append(shape("path", { d: path, ...style, "stroke-dasharray": dash ? "4 3" : "none" }));
    for (const { x: cx, y: cy, fit } of indices ? points : []) {
      marks.append(shape("circle", { cx, cy, r: 2.6, fill: stroke, "data-fit": fit }));
      if (fit === state.fit.index) marks.append(ring(cx, cy));
    }
    return targets(inert ? [] : points);
  },

  rule({ x: across, y: up, name }, { x, y, marks, box }) {
    const ends = up == null
      ? { x1: x(across), x2: x(across), y1: box.top, y2: box.bottom }
      : { x1: box.left, x2: box.right, y1: y(up), y2: y(up) };
    const isLate = ends.x1 > box.right - 70;
    const place = { x: ends.x1 + (isLate ? -4 : 4), y: ends.y1 + (ends.y1 < box.top + 14 ? 12 : -4) };
    marks.append(
      shape("line", { ...ends, stroke: colorOf("ink"), "stroke-dasharray": "2 3" }),
      shape("text", { ...place, "text-anchor": isLate ? "end" : "start" }, name),
    );
    return targets([]);
  },

  /** A mark for each row. Far ones stay in sight, at the edge. */
  rows({ x: xs, y: ys, marks: kinds = state.fit.marks, fit = state.fit, named = [], quiet }, plot) {
    const { x, y, pen, box } = plot;
    const { selected } = state;
    const points = [];
    for (const row of everyRow) {
      if (xs[row] == null || ys[row] == null) continue;
      const point = { x: x.pinned(xs[row]), y: y.pinned(ys[row]), row };
      if (!plot.isZoomed || box.holds(x(xs[row]), y(ys[row]))) points.push(point);
      if (Math.abs(point.x - x(xs[row])) + Math.abs(point.y - y(ys[row])) > 3) plot.pinned.add(row);
    }
    const size = points.length > 1500 ? 1.6 : box.right - box.left < 330 ? 2.2 : 2.7;
    const rank = ({ row }) => (selected.has(row) ? 2 : Number(kinds[row] !== KEPT));
    pen.lineWidth = 1.3;
    for (const turn of [0, 1, 2]) {
      pen.globalAlpha = turn < 2 && selected.size ? 0.22 : turn ? 1 : 0.7;
      const inked = new Set(); // A second mark on the same pixel would only cost time.
      for (const point of points) {
        const pixel = (point.x | 0) * 4096 + (point.y | 0);
        if (rank(point) !== turn || inked.has(pixel)) continue;
        inked.add(pixel);
        const { row } = point;
        drawMark(pen, point.x, point.y, kinds[row], rowColor(row, kinds[row], fit), size + (turn > 1));
      }
    }
    const wanted = selected.size && selected.size <= NAMED_ROWS ? [...selected] : selected.size ? [] : named;
    if (!quiet) nameRows(present(wanted.map((row) => points.find((point) => point.row === row))), plot);
    return targets(points);
  },

  /** A line for each of some rows, through `ys` at the shared `x` or at its own `xs`. */
  paths({ x: shared, xs, ys, rows, faint }, plot) {
    const { x, y, pen, box } = plot;
    const { selected, fit } = state;
    const lines = rows.map((row, at) => ({
      row,
      x: (xs?.[at] ?? shared).map(x),
      y: ys[at].map((value) => (value == null ? NaN : y(value))),
    }));
    const rank = ({ row }) => (selected.has(row) ? 2 : Number(fit.marks[row] !== KEPT));
    const inked = new Set();
    for (const line of lines.toSorted((a, b) => rank(a) - rank(b))) {
      const [turn, key] = [rank(line), `${line.x[0] | 0} ${line.y.map(Math.round)}`];
      if (inked.has(turn + key)) continue;
      inked.add(turn + key);
      pen.globalAlpha = turn > 1 ? 1 : selected.size || faint ? 0.14 : [0.4, 0.8][turn];
      pen.lineWidth = turn > 1 ? 2 : 1;
      pen.strokeStyle = faint && turn < 2 ? colorOf("muted") : rowColor(line.row, fit.marks[line.row]);
      pen.beginPath();
      line.x.forEach((across, at) => pen.lineTo(across, line.y[at]));
      pen.stroke();
    }
    const heightAt = (line, across) => {
      const at = line.x.findIndex((end, step) => step && (end - across) * (line.x[step - 1] - across) <= 0);
      const share = (across - line.x[at - 1]) / (line.x[at] - line.x[at - 1]) || 0;
      return line.y[at - 1] + share * (line.y[at] - line.y[at - 1]);
    };
    const crossings = (across) => lines.map((line) => ({ x: across, y: heightAt(line, across), row: line.row }));
    if (selected.size && selected.size <= NAMED_ROWS) {
      const across = xs ? box.left + 0.95 * (box.right - box.left) : (box.left + box.right) / 2;
      nameRows(crossings(across).filter((point) => selected.has(point.row) && point.y), plot);
    }
    return {
      near: (across, up) => targets(crossings(across)).near(across, up),
      within({ left, right, holds }) {
        const passes = (line) => {
          const corners = line.x.filter((across) => across > left && across < right);
          const heights = [left, right, ...corners].map((across) => heightAt(line, across));
          return holds.between(...extent([heights])) && heights.some(Number.isFinite);
        };
        return lines.filter(passes).map(({ row }) => row);
      },
    };
  },

  /** Rectangles between edges. `color(i, j)` and `about(i, j)` are of row i and column j. */
  cells({ x: xEdges, y: yEdges, color, about, rows = [], blends }, { x, y, pen, box }) {
    const [xs, ys] = [xEdges.map(x).map(Math.round), yEdges.map(y).map(Math.round)];
    const tops = ys.slice(1).map((edge, i) => Math.min(edge, ys[i]));
    // Where rows outnumber pixels, solid marks would merge into a wall.
    const ink = blends ? clamp((3 * (box.bottom - box.top)) / tops.length, 0.04, 1) : 1;
    tops.forEach((top, i) => {
      pen.globalAlpha = state.selected.has(rows[i]) ? 1 : ink * (state.selected.size && rows.length ? 0.3 : 1);
      for (let j = 0; j < xs.length - 1; j++) {
        const fillStyle = color(i, j);
        if (!fillStyle) continue;
        pen.fillStyle = fillStyle;
        pen.fillRect(xs[j], top, xs[j + 1] - xs[j] || 1, Math.max(Math.abs(ys[i + 1] - ys[i]), blends && ink === 1 ? 3 : 1));
      }
    });
    const find = (edges, pixel) => edges.findIndex((edge, at) => (edge - pixel) * (edges[at + 1] - pixel) <= 0);
    return {
      near(across, up) {
        const [i, j] = [find(ys, up), find(xs, across)];
        return i >= 0 && j >= 0 && { distance: 0, row: rows[i], ...about(i, j) };
      },
      within: (box) => rows.filter((_, i) => box.holds.between(tops[i], Math.max(ys[i], ys[i + 1]))),
    };
  },

  /** A statistic over two axes of the grid. */
  heat({ values, fits: indices, range, log }, plot) {
    const edges = (count) => Array.from({ length: count + 1 }, (_, at) => at - 0.5);
    const share = scaleOf({ log, tight: true }, range, 0, 1);
    indices.forEach((row, i) => {
      const j = row.indexOf(state.fit.index);
      if (j >= 0) plot.marks.append(ring(plot.x(j), plot.y(i), "#ffffffb0"));
    });
    return LAYERS.cells({
      x: edges(values[0].length),
      y: edges(values.length),
      color: (i, j) => values[i][j] != null && shade(share(values[i][j])),
      about: (i, j) => ({ fit: indices[i][j], tip: () => brief(values[i][j]) || "no value" }),
    }, plot);
  },
};

const ring = (cx, cy, fill = "none") =>
  shape("circle", { cx, cy, r: 6, fill, stroke: colorOf("alert"), "stroke-width": 2 });
