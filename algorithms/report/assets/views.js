// The plots that follow the shown fit. Each takes its options and a function that redraws it.

/** The values along one of `data.axes`: a feature, or after those a projection. */
const along = (axis) => data.cells[data.features[axis]] ?? data.projected[axis - data.features.length];
const measureOf = (fit) => fit.distances ?? fit.scores;
const measureName = () => (state.fit.distances ? "Distance" : "Score");
const worstRows = (values) => everyRow.toSorted((a, b) => values[b] - values[a]).slice(0, NAMED_ROWS);

function chooser(options, side, label, redraw) {
  const onchange = ({ target }) => redraw((options[side] = Number(target.value)));
  const choices = data.axes.map(({ title }, axis) => option(axis, shorten(title, 40)));
  return Object.assign(element("select", { ariaLabel: label, onchange }, choices), { value: options[side] });
}

/** An axis stretched, by at most a third at each end, to take in more values. */
function widened(axis, lists) {
  if (axis.log || !axis.range) return axis;
  const [low, high] = axis.range;
  const reach = (high - low) / 3;
  return { ...axis, range: extent([axis.range, ...lists]).map((end) => clamp(end, low - reach, high + reach)) };
}

/** An axis for distances or scores, which one wild row must not flatten. */
function measureAxis(lists) {
  const sorted = Float64Array.from(lists.flat().filter(Number.isFinite)).sort();
  const kept = Float64Array.from(everyRow.filter((row) => state.fit.marks[row] === KEPT), (row) => lists[0][row]).sort();
  const at = (values, share) => values[Math.floor(share * (values.length - 1))];
  const [low, high, usual] = [sorted[0], sorted.at(-1), at(kept.length ? kept : sorted, 0.9)];
  const title = measureName();
  if (low >= 0 && at(sorted, 0.1) > usual / 100 && high > 12 * usual) {
    return { title, log: true, range: [Math.max(low, usual / 100), Math.min(high, usual * 1e6)] };
  }
  return { title, range: [low, Math.min(high, usual + 20 * (usual - low) || high)] };
}

function sampleNote() {
  const held = [0, 0, 0, 0];
  for (const mark of state.fit.marks) held[mark]++;
  const parts = state.fit.counts.map((count, mark) => {
    const share = held[mark] === count ? "all" : `${held[mark].toLocaleString("en")} of`;
    return count > 0 && `${share} ${count.toLocaleString("en")} ${["usual", "snipped", "trimmed", "flagged"][mark]} rows`;
  });
  const isWhole = state.fit.counts.every((count, mark) => held[mark] === count);
  return isWhole ? "" : `Drawn from ${present(parts).reverse().join(", and ")}.`;
}

/** Each row's line, which for a trimmed row is the nearest, and its residual from that. */
function regressed() {
  const { coefficients, labels } = state.fit;
  return everyRow.map((row) => {
    const residuals = coefficients.map(([intercept, ...slopes]) =>
      slopes.reduce((left, slope, axis) => left - slope * along(axis)[row], data.cells[data.response.column][row] - intercept));
    const sizes = residuals.map(Math.abs);
    const line = labels[row] >= 0 ? labels[row] : Math.max(sizes.indexOf(Math.min(...sizes)), 0);
    return { line, residual: residuals[line] };
  });
}

const VIEWS = {
  scatter(options, redraw) {
    const { x, y, small, choosable } = options;
    const { marks, blamed, labels } = state.fit;
    const [columns, isProjected] = [[data.features[x], data.features[y]], Math.max(x, y) >= data.features.length];
    // A row with a bad cell elsewhere is a usual row in these two columns.
    const markOf = (row) => (labels[row] < 0 ? marks[row] : blamed[row]?.some((at) => columns.includes(at)) ? SNIPPED : KEPT);
    const kinds = data.snips ? everyRow.map(markOf) : marks;
    const rings = ellipses(x, y, kinds);
    const notes = [
      isProjected && (data.axes[data.features.length].title.startsWith("D")
        ? "Discriminant coordinates mix the columns so as to part the clusters most."
        : "Principal components mix the columns so as to show the most spread."),
      isProjected && data.snips && "Snipped cells count as usual ones here.",
      rings.length > 0 && `An ellipse holds 95% of a ${state.fit.subgroups ? "subgroup" : "cluster"}, if that is normal.`,
    ];
    return {
      title: choosable ? (hasClusters() ? "Clusters" : "Rows") : isProjected ? "The fit shown" : "",
      controls: choosable && data.axes.length > 2 && [chooser(options, "x", "Across", redraw), chooser(options, "y", "Up", redraw)],
      x: widened(data.axes[x], rings.map((ring) => ring.x)),
      y: widened(data.axes[y], rings.map((ring) => ring.y)),
      layers: [...rings, { kind: "rows", x: along(x), y: along(y), marks: kinds }],
      verdicts: { [SNIPPED]: "snipped in one of these columns" },
      note: present(small ? [sampleNote()] : [...notes, sampleNote()]).join(" "),
    };
  },

  index() {
    const { threshold, distances } = state.fit;
    const y = measureOf(state.fit);
    const rule = threshold != null && { kind: "rule", y: threshold, name: "threshold" };
    return {
      title: distances ? "How far each row is from the fit" : "How unusual each row is",
      x: { title: "Row number, from 0" },
      y: measureAxis([y, [threshold]]),
      layers: present([{ kind: "rows", x: data.rows, y, named: worstRows(y) }, rule]),
      note: `The highest are named. ${sampleNote()}`,
    };
  },

  paths({ along: name, axis, places }) {
    const at = data.grid.findIndex((other) => other.name === name);
    const steps = places.map((x, step) => ({ x, fit: fits.get(stepTo(at, step)) })).filter(({ fit }) => fit);
    steps.sort((a, b) => a.x - b.x);
    const ys = everyRow.map((row) => steps.map(({ fit }) => measureOf(fit)[row]));
    const strips = steps.map(({ x, fit }) =>
      ({ kind: "rows", x: everyRow.map(() => x), y: measureOf(fit), marks: fit.marks, fit, quiet: true }));
    const missing = steps.length < places.length && `This page holds ${steps.length} of these ${places.length} fits.`;
    return {
      title: `Each row's ${measureName().toLowerCase()} along ${name}`,
      x: axis,
      y: measureAxis([state.fit, ...steps.map(({ fit }) => fit)].map(measureOf)),
      layers: [
        { kind: "paths", x: steps.map(({ x }) => x), ys, rows: everyRow, faint: true },
        { kind: "rule", x: places[stepOn(at)], name: "shown" },
        ...strips,
      ],
      note: present([missing, sampleNote()]).join(" "),
    };
  },

  /** With several predictors, a partial residual plot: the others are held at their cluster's mean. */
  regression(options, redraw) {
    const { coefficients, labels, colors } = state.fit;
    const [x, rows, isAlone] = [along(options.x), regressed(), data.features.length === 1];
    const members = coefficients.map((_, line) => everyRow.filter((row) => labels[row] === line));
    const heights = coefficients.map(([intercept, ...slopes], line) => {
      const mean = (axis) => members[line].reduce((sum, row) => sum + along(axis)[row], 0) / (members[line].length || 1);
      const level = slopes.reduce((sum, slope, axis) => sum + (axis === options.x ? 0 : slope * mean(axis)), intercept);
      return (value) => level + slopes[options.x] * value;
    });
    const lines = members.map((own, line) => {
      const ends = own.length ? extent([own.map((row) => x[row])]) : [];
      return { kind: "line", x: ends, y: ends.map(heights[line]), color: colors[line], width: 2, inert: true };
    });
    const [response, predictor] = [data.response.axis, data.axes[options.x]];
    const y = rows.map(({ line, residual }, row) => heights[line](x[row]) + residual);
    const adjusted = "Each line is drawn with the other columns at its cluster's means, and each row keeps its residual.";
    return {
      title: `${shorten(response.title, 30)} against ${shorten(predictor.title, 30)}`,
      controls: options.choosable && !isAlone && chooser(options, "x", "Across", redraw),
      x: { ...predictor, log: false },
      y: isAlone ? response : { ...widened(response, [y]), title: `${response.title}, adjusted` },
      layers: [...lines, { kind: "rows", x, y }],
      note: present([!isAlone && options.choosable && adjusted, sampleNote()]).join(" "),
    };
  },

  residuals() {
    const y = regressed().map(({ residual }) => residual);
    const x = y.map((residual, row) => data.cells[data.response.column][row] - residual);
    return {
      title: "Residuals",
      x: { title: `Fitted ${data.response.axis.title}` },
      y: { title: "Observed less fitted" },
      layers: [{ kind: "rule", y: 0, name: "" }, { kind: "rows", x, y }],
      note: `From each row's own line, or else the nearest. A pattern means that a line misses something. ${sampleNote()}`,
    };
  },
};
