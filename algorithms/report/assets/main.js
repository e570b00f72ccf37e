// Puts the page together, and keeps it in step with the shown fit and the selection.

function drawFindings({ finding, choice, notices, estimates }) {
  const [lead, ...rest] = finding.split(/(?<=\.) /);
  fill(byId("finding"), `${lead} `, element("small", {}, rest.join(" ")));
  byId("choice").textContent = choice ?? "";
  fill(byId("notices"), [...new Set([...data.leftOut, ...notices])].map((text) => element("li", { className: "notice" }, text)));
  fill(byId("estimates"), estimates.map(estimatesTable));
}

function estimatesTable({ title, header, rows, note }) {
  const alignment = (at) => (header.length && rows.some((row) => /^-?\d/.test(row[at])) && at ? "number" : "");
  const keyed = (text) => {
    const cluster = /^Cluster (\d+)$/.exec(text)?.[1];
    return [cluster && swatch("●", clusterColor(Number(cluster))), text];
  };
  const head = element("tr", {}, header.map((text, at) => element("th", { className: alignment(at) }, keyed(text))));
  const body = rows.map(([name, ...cells]) =>
    element("tr", {}, element("th", { scope: "row" }, keyed(name)), cells.map((text, at) => element("td", { className: alignment(at + 1) }, text))));
  return element(
    "div",
    { className: header.length > 5 ? "wide" : "" },
    element("h3", {}, title),
    element("div", { className: "scroll" }, element("table", {}, header.length > 0 && head, body)),
    note && element("p", { className: "quiet" }, note),
  );
}

function slider({ title, values }, axis) {
  const [shown, oninput] = [element("b"), () => showFit(stepTo(axis, input.valueAsNumber))];
  const input = element("input", { type: "range", min: 0, max: values.length - 1, oninput });
  listeners.push(({ fit }) => {
    if (!fit) return; // Or the arrow keys could never pass a fit that the page lacks.
    input.value = stepOn(axis);
    input.ariaValueText = shown.textContent = values[stepOn(axis)];
  });
  return values.length > 1 && element("label", {}, element("span", {}, title, shown), input);
}

function colorChooser() {
  const choices = data.names.map((name, column) => ({ name, column, groups: groupsOf(column) }))
    .filter(({ groups }) => groups.length > 1 && groups.length < everyRow.length);
  const onchange = ({ target }) => update({ colorBy: choices[target.value] ?? null });
  const options = choices.map(({ name }, at) => option(at, `Colour by ${shorten(name, 30)}`));
  return choices.length > 0 && element("select", { ariaLabel: "Colour by", onchange }, option("", "Colour by the fit"), options);
}

function startControls() {
  const [own] = data.fits;
  const back = element("button", { onclick: () => showFit(own.index) }, "Back to the report's fit");
  const clear = element("button", { id: "clear", onclick: () => update({ selected: new Set() }) });
  const status = element("p", { id: "status", role: "status" });
  fill(byId("controls"), data.grid.map(slider), colorChooser(), back, clear, status);
  listeners.push(() => {
    back.hidden = state.fit === own;
    clear.hidden = !state.selected.size;
    clear.textContent = `Clear ${counted(state.selected.size, "selected row")}`;
    status.textContent = state.message || (state.fit === own ? "" : state.fit.finding);
    status.hidden = !status.textContent;
  });
}

/** Those in sight are drawn at once, and the others one by one, so that the page keeps answering. */
function startFigures() {
  const figures = [...document.querySelectorAll(".plots")].flatMap((holder, at) =>
    data.sections[at].plots.map((plot) => {
      const figure = new Figure((redraw) => (plot.view ? VIEWS[plot.view](plot.options, redraw) : plot));
      holder.append(figure.node);
      return figure;
    }));
  const isInSight = ({ node }) => node.getBoundingClientRect().bottom > 0 && node.getBoundingClientRect().top < innerHeight;
  let timer;
  const drawNext = () => {
    const stale = figures.filter(({ isStale }) => isStale);
    const inSight = stale.filter(isInSight);
    for (const figure of inSight.length ? inSight : stale.slice(0, 1)) figure.draw();
    document.body.ariaBusy = String(stale.length > 0);
    if (stale.length) timer = setTimeout(drawNext);
  };
  const redraw = () => {
    for (const figure of figures) figure.isStale = true;
    document.body.ariaBusy = "true";
    clearTimeout(timer);
    timer = setTimeout(drawNext);
  };
  listeners.push(redraw);
  let width = innerWidth; // A phone's height changes as it scrolls.
  addEventListener("resize", () => width !== (width = innerWidth) && redraw());
}

listeners.push(({ fit }) => fit && drawFindings(fit));
startControls();
startList();
startFigures();
// Where there are clusters, their picture matters more than the list. Elsewhere the alerts do.
if (hasClusters()) byId("list").before(byId("list").nextElementSibling);
update({ fit: state.fit });
