// Tolerance ellipses, each of which holds 95% of a normal cluster.

const ELLIPSE_RADIUS = Math.sqrt(-2 * Math.log(1 - 0.95));
const ANGLES = Array.from({ length: 73 }, (_, step) => (step * Math.PI) / 36);

/** The fit's own means and covariances along two axes, if it has them. */
function fittedNormals(sides) {
  const { axes, centers, covariances } = state.fit.ellipses;
  const places = sides.map((axis) => axes.indexOf(axis));
  if (!covariances || places.includes(-1)) return null;
  return covariances.map((matrix, cluster) => ({
    cluster,
    mean: places.map((i) => centers[cluster][i]),
    covariance: places.map((i) => places.map((j) => matrix[i][j])),
    isLog: [false, false],
  }));
}

/** Those of the kept rows of each cluster or subgroup, on the scales that they are drawn on. */
function sampleNormals(sides, marks) {
  const { labels, subgroups } = state.fit;
  const isLog = sides.map((axis) => data.axes[axis].log);
  const kept = everyRow.filter((row) => marks[row] === KEPT && labels[row] >= 0 && sides.every((axis) => along(axis)[row] != null));
  const groups = [...Map.groupBy(kept, (row) => (subgroups ?? labels)[row]).values()];
  const average = (values) => values.reduce((sum, value) => sum + value) / values.length;
  return groups.filter((rows) => rows.length > 4).map((rows) => {
    const values = sides.map((axis, side) => rows.map((row) => (isLog[side] ? Math.log(along(axis)[row]) : along(axis)[row])));
    const mean = values.map(average);
    const product = (i, j) => average(rows.map((_, at) => (values[i][at] - mean[i]) * (values[j][at] - mean[j])));
    return { cluster: labels[rows[0]], mean, covariance: [0, 1].map((i) => [0, 1].map((j) => product(i, j))), isLog };
  });
}

function ellipses(xAxis, yAxis, marks) {
  if (!state.fit.ellipses) return [];
  const normals = fittedNormals([xAxis, yAxis]) ?? sampleNormals([xAxis, yAxis], marks);
  return normals.map(({ cluster, mean, covariance, isLog }) => {
    const spreads = [0, 1].map((side) => Math.sqrt(covariance[side][side]));
    const lag = Math.acos(clamp(covariance[0][1] / (spreads[0] * spreads[1]) || 0, -1, 1));
    const [x, y] = [0, 1].map((side) => ANGLES.map((angle) => {
      const value = mean[side] + ELLIPSE_RADIUS * spreads[side] * Math.cos(angle + side * lag);
      return Number.isFinite(value) ? (isLog[side] ? Math.exp(value) : value) : null;
    }));
    return { kind: "line", x, y, color: state.colorBy ? "muted" : state.fit.colors[cluster], width: 1.2, inert: true };
  });
}
