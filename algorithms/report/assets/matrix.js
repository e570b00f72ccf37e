// The table itself as a picture, with every column and all of the page's rows.

/** Places in their groups, the trimmed last, between edges from 0 to 1. A tiny group is widened. */
function banded(labels) {
  const groups = Map.groupBy(labels.keys(), (at) => (labels[at] < 0 ? Infinity : labels[at]));
  const sorted = [...groups].sort(([a], [b]) => a - b);
  const widths = sorted.map(([, members]) => Math.max(members.length / labels.length, 0.05));
  const total = widths.reduce((sum, width) => sum + width);
  const [order, edges, bands] = [[], [0], []];
  sorted.forEach(([label, members], at) => {
    const [start, width] = [edges.at(-1), widths[at] / total];
    members.forEach((member, place) => order.push(member) && edges.push(start + (width * (place + 1)) / members.length));
    bands.push({ label, start, middle: start + width / 2 });
  });
  return { order, edges, bands };
}

/** `color` takes a cell's value, and whether it is snipped. */
function matrixPlot(color, more) {
  const { labels, columnLabels, blamed } = state.fit;
  const [down, across] = [banded(labels), banded(columnLabels ?? data.features.map(() => 0))];
  const columns = across.order.map((axis) => data.features[axis]);
  const valueAt = (i, j) => data.cells[columns[j]][down.order[i]];
  const isSnipped = (i, j) => data.snips && labels[down.order[i]] >= 0 && blamed[down.order[i]]?.includes(columns[j]);
  const named = ({ label }, word) => (label === Infinity ? "trimmed" : `${word} ${label}`);
  const xTicks = columnLabels && columns.length > 24
    ? across.bands.map((band) => [band.middle, named(band, "Group")])
    : columns.map((column, j) =>
      [(across.edges[j] + across.edges[j + 1]) / 2, shorten(data.names[column], Math.max(innerWidth / 9 / columns.length, 7))]);
  const border = (x, y) => ({ kind: "line", x, y, color: "ink", width: 0.6, inert: true });
  const cells = {
    kind: "cells",
    x: across.edges,
    y: down.edges.map((edge) => 1 - edge),
    rows: down.order,
    about: (i, j) => ({ tip: () => `${data.names[columns[j]]}: ${valueAt(i, j) ?? "missing"}` }),
  };
  const isCrowded = data.snips && labels.length > 800;
  const hasTrimmed = across.bands.at(-1).label === Infinity;
  return {
    title: "",
    x: { title: hasTrimmed ? "Columns, with the trimmed ones at the right" : "Columns", tight: true, range: [0, 1], ticks: xTicks },
    y: { title: "Rows", tight: true, range: [0, 1], ticks: down.bands.map((band) => [1 - band.middle, named(band, "Cluster")]) },
    layers: [
      { ...cells, color: (i, j) => color(valueAt(i, j)) },
      // These come second, so that no neighbour covers one where rows outnumber pixels.
      { ...cells, color: (i, j) => isSnipped(i, j) && colorOf("alert"), blends: true },
      ...down.bands.slice(1).map(({ start }) => border([0, 1], [1 - start, 1 - start])),
      ...across.bands.slice(1).map(({ start }) => border([start, start], [0, 1])),
    ],
    note: `Point at a cell to name its row and column. ${isCrowded ? "Where rows share a line, a deeper red means more. " : ""}${sampleNote()}`,
    key: data.snips ? [["snipped", "■", colorOf("alert")]] : [],
    ...more,
  };
}

Object.assign(VIEWS, {
  blocks() {
    const values = Float64Array.from(data.features.flatMap((column) => data.cells[column]).filter(Number.isFinite)).sort();
    const shades = [0.01, 0.99].map((share) => values[Math.round(share * (values.length - 1))]);
    const colors = Array.from({ length: 64 }, (_, step) => shade(step / 63));
    const share = scaleOf({ tight: true }, shades, 0, 63);
    return matrixPlot((value) => value != null && colors[clamp(Math.round(share(value)) || 0, 0, 63)], { shades });
  },

  snipped() {
    const key = [["snipped", "■", colorOf("alert")], ["missing", "■", colorOf("muted")], ["kept", "■", "#e9edf1"]];
    return matrixPlot((value) => (value == null ? colorOf("muted") : "#f1f4f7"), { key });
  },
});
