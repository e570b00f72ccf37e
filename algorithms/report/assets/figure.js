// A plot on the page: its axes and legend, and pointing, clicking and dragging in it.

const REACH = { mouse: 12, touch: 24 };

function boxOf(left, top, right, bottom) {
  const holds = (x, y) => x >= left && x <= right && y >= top && y <= bottom;
  holds.between = (low, high) => low <= bottom && high >= top;
  return { left, top, right, bottom, holds };
}

function swatch(glyph, color) {
  const made = element("i", { className: "swatch", ariaHidden: "true" }, glyph);
  made.style.color = color;
  return made;
}

/** All the values that some layers have along "x" or "y", as lists. */
const valuesAlong = (side, layers) => layers.flatMap((layer) => layer[`${side}s`] ?? [[layer[side] ?? []].flat()]);

class Figure {
  /** `make` gives the plot for the current state: a title, axes x and y, layers, and a note. */
  constructor(make) {
    Object.assign(this, { make, zoom: null, dragged: null, targets: [], isStale: true });
    this.heading = element("div", { className: "heading" });
    this.area = element("div", { className: "plot", role: "img" });
    this.caption = element("figcaption");
    this.node = element("figure", {}, this.heading, this.area, this.caption);
    this.area.onpointerdown = (event) => this.press(event);
    this.area.onpointermove = (event) => this.move(event);
    this.area.onpointerup = (event) => this.release(event);
    this.area.onpointerleave = () => (byId("tip").hidden = true);
  }

  draw() {
    const plot = this.make(() => this.redraw({ zoom: null, dragged: null }));
    const { clientWidth: width, clientHeight: height } = this.area;
    const heat = plot.layers.find(({ kind }) => kind === "heat");
    const scale = (side, from, to) => {
      const axis = heat ? { ...plot[side], tight: true, range: [-0.5, plot[side].ticks.length - 0.5] } : plot[side];
      const range = this.zoom?.[side] ?? axis.range ?? extent(valuesAlong(side, plot.layers), axis.log);
      return scaleOf(axis, range, from, to);
    };
    const y = scale("y", height - 40, 8);
    const yTicks = y.ticks(48);
    const left = 30 + 6.3 * Math.max(2, ...yTicks.map(([, text]) => text.length));
    const [box, x] = [boxOf(left, 8, width - 8, height - 40), scale("x", left, width - 8)];

    const canvas = element("canvas", { width: width * devicePixelRatio, height: height * devicePixelRatio });
    const pen = canvas.getContext("2d");
    pen.scale(devicePixelRatio, devicePixelRatio);
    const [w, h] = [box.right - left, box.bottom - box.top];
    const marks = shape("svg", { x: left, y: box.top, width: w, height: h, viewBox: `${left} ${box.top} ${w} ${h}` });
    const svg = shape("svg", {});
    svg.append(...drawAxes(plot, x, y, yTicks, box, pen), marks);
    pen.rect(left, box.top, w, h);
    pen.clip();
    const drawn = { x, y, box, pen, marks, pinned: new Set(), isZoomed: Boolean(this.zoom) };
    this.targets = plot.layers.map((layer) => LAYERS[layer.kind](layer, drawn));
    Object.assign(this, { x, y, isStale: false });

    const far = !this.zoom && drawn.pinned.size;
    const note = present([plot.note, far > 0 && `${counted(far, "row")} beyond the axes ${far > 1 ? "are" : "is"} drawn at the edge.`]).join(" ");
    this.area.ariaLabel = `${plot.y.title} against ${plot.x.title}`;
    fill(this.area, canvas, svg);
    fill(this.heading, element("h3", {}, plot.title), this.zoomButton(), plot.controls ?? []);
    fill(this.caption, legendOf(plot, heat), note && element("p", {}, note));
  }

  redraw(changes) {
    Object.assign(this, changes).draw();
  }

  zoomButton() {
    const onclick = () => this.redraw({ zoom: this.dragged, dragged: null });
    return (this.dragged || this.zoom) && element("button", { onclick }, this.dragged ? "Zoom in" : "Zoom out");
  }

  locate({ clientX, clientY }) {
    const { left, top } = this.area.getBoundingClientRect();
    return [clientX - left, clientY - top];
  }

  nearest(event) {
    const found = present(this.targets.map((target) => target.near(...this.locate(event))));
    const [best] = found.sort((a, b) => a.distance - b.distance);
    return best?.distance <= (REACH[event.pointerType] ?? REACH.touch) ? best : null;
  }

  /** Only a mouse drags. A finger scrolls the page, and taps. */
  press(event) {
    this.start = event.pointerType === "mouse" && event.button === 0 ? this.locate(event) : null;
    if (this.start) this.area.setPointerCapture(event.pointerId);
  }

  draggedBox(event) {
    const [[x0, y0], [x1, y1]] = [this.start ?? this.locate(event), this.locate(event)];
    if (Math.hypot(x1 - x0, y1 - y0) < 6) return null;
    return boxOf(Math.min(x0, x1), Math.min(y0, y1), Math.max(x0, x1), Math.max(y0, y1));
  }

  move(event) {
    const box = this.draggedBox(event);
    showTip(!box && this.nearest(event), event);
    if (!box) return;
    const brush = this.area.querySelector(".brush") ?? this.area.appendChild(element("div", { className: "brush" }));
    const sides = { left: box.left, top: box.top, width: box.right - box.left, height: box.bottom - box.top };
    for (const [side, pixels] of Object.entries(sides)) brush.style[side] = `${pixels}px`;
  }

  release(event) {
    if (event.button || (event.pointerType === "mouse" && !this.start)) return;
    const [box, hit] = [this.draggedBox(event), this.nearest(event)];
    const ends = (scale, ...pixels) => pixels.map(scale.invert);
    this.start = null;
    this.dragged = box && { x: ends(this.x, box.left, box.right), y: ends(this.y, box.bottom, box.top) };
    if (box) {
      const rows = this.targets.flatMap((target) => target.within(box));
      update({ selected: new Set(event.shiftKey ? [...state.selected, ...rows] : rows) });
    } else if (hit?.fit != null) showFit(hit.fit);
    else if (hit?.row != null) toggleRow(hit.row);
    else update({ selected: new Set() });
  }
}

function showTip(hit, { clientX, clientY }) {
  const tip = byId("tip");
  tip.hidden = !hit;
  if (!hit) return;
  const place = hit.fit != null && data.grid.map(({ name, values }, axis) =>
    `${name} = ${values[Math.floor(hit.fit / strideOf(axis)) % values.length]}`).join(", ");
  tip.textContent = present([place, hit.row != null && describeRow(hit.row), hit.tip?.()]).join("\n");
  tip.style.left = `${clamp(clientX + 14, 0, innerWidth - tip.offsetWidth - 20)}px`;
  tip.style.top = `${clientY + (clientY > innerHeight - 140 ? -tip.offsetHeight - 14 : 14)}px`;
}

/** Draws the grid lines, and returns the text. A tick's label is left out if it would overlap. */
function drawAxes(plot, x, y, yTicks, { left, top, right, bottom }, pen) {
  const texts = [];
  pen.fillStyle = "#edf0f3";
  let free = -Infinity;
  for (const [value, text] of x.ticks(80)) {
    const half = 3.2 * text.length;
    const middle = Math.min(x(value), right + 8 - half);
    if (middle - half < free) continue;
    free = middle + half + 8;
    if (!plot.x.tight) pen.fillRect(Math.round(x(value)), top, 1, bottom - top);
    texts.push(shape("text", { x: middle, y: bottom + 15, "text-anchor": "middle" }, text));
  }
  let last = Infinity;
  for (const [value, text] of yTicks) {
    if (Math.abs(y(value) - last) < 13) continue;
    last = y(value);
    if (!plot.y.tight) pen.fillRect(left, Math.round(last), right - left, 1);
    texts.push(shape("text", { x: left - 6, y: last + 4, "text-anchor": "end" }, text));
  }
  const title = (axis, room, place) => {
    const text = shorten(axis.title, room / 6) + (axis.log && room > 260 ? " (log scale)" : "");
    return shape("text", { class: "title", "text-anchor": "middle", ...place }, text);
  };
  return [
    ...texts,
    title(plot.x, right - left + 16, { x: (left + right) / 2, y: bottom + 33 }),
    title(plot.y, bottom + 20, { transform: `translate(11 ${(top + bottom) / 2 + 6}) rotate(-90)` }),
  ];
}

function legendOf(plot, heat) {
  const entries = new Map();
  if (plot.layers.some(({ kind }) => kind === "rows" || kind === "paths") && !plot.key) {
    const { colorBy, fit } = state;
    const isLines = plot.layers.every(({ kind }) => kind === "paths");
    const glyph = (mark) => (isLines ? "━" : GLYPHS[mark]);
    const groups = colorBy?.groups.map((group, at) => [shorten(String(group ?? "empty"), 30), colorOf(at)])
      ?? (hasClusters() ? fit.colors.map((color, at) => [`Cluster ${at}`, colorOf(color)]) : [["usual", clusterColor(0)]]);
    for (const [name, color] of groups) entries.set(name, [glyph(KEPT), color]);
    for (const mark of new Set(plot.layers.find((layer) => layer.marks)?.marks ?? fit.marks)) {
      const name = plot.verdicts?.[mark] ?? VERDICTS[mark];
      if (mark !== KEPT && !(colorBy && isLines)) entries.set(name, [glyph(mark), colorBy ? colorOf("ink") : rowColor(0, mark)]);
    }
  }
  for (const { kind, name, color, dash } of plot.layers) {
    if (kind === "line" && name) entries.set(shorten(name, 60), [dash ? "┅" : "━", colorOf(color)]);
  }
  for (const [name, ...look] of plot.key ?? []) entries.set(name, look);
  const items = [...entries].map(([name, look]) => element("span", {}, swatch(...look), name));
  const range = heat?.range ?? plot.shades;
  if (range) {
    const shades = [0, 0.25, 0.5, 0.75, 1].map((share) => swatch("■", shade(share)));
    items.unshift(element("span", {}, `${brief(range[0], 3)} `, shades, brief(range[1], 3), heat?.log && " (log scale)"));
  }
  return element("div", { className: "legend" }, items);
}
