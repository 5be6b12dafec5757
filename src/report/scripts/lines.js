// @ts-check
// Line charts across a tag such as the level, or across a swept value.

/** More marks than this on a line would only thicken it, and more bands than this run together. */
const MOST_DOTS = 25;
const MOST_INTERVALS = 3;

/** @param {Layout} layout */
function linesSection(layout) {
  const { model, kept, metric, split, across, lines } = layout;
  const controls = [dimensionPicker(layout, "Across", "across"), dimensionPicker(layout, "A line for each", "lines")];
  if (!across) return pageSection("lines", "Curves", controls, el("p.lead", {}, "Choose what runs across, such as a tag for the level."));
  const allCodes = [...groupRows(kept, lines).keys()];
  const codes = allCodes.length <= MOST_LINES ? allCodes : evenlySpread(allCodes, MOST_LINES);
  const rows = kept.filter((row) => codes.includes(lines?.codes[row] ?? 0));
  const panels = [...groupRows(rows, split).values()].filter((panel) => panel.some((row) => labelOf(across, row) !== "(none)"));
  // The game's own metric comes right after the win rate, so it is on the page from the start.
  const second = model.metrics.find((it) => it.isChief && it !== metric);
  const drawn = panels.slice(0, MOST_PANELS);
  const charts = [metric, ...(second && drawn.length <= 6 ? [second] : [])].map((it) => lineCharts(layout, across, drawn, codes, it));
  const keys = lines ? codes.map((code, at) => [`s s${at}`, lines.labels[code]]) : [];
  if (metric.bands.length > 0) keys.push(["cell within", "target"]);
  if (model.meetsTargets.includes(true) && !lines?.isSwept) keys.push(["met", "every target is met"]);
  return pageSection("lines", `By ${across.name}`, controls,
    legend(keys),
    el("div.figures", { class: drawn.length > 2 && "many" }, drawn.map((panel, at) =>
      el("figure", { class: drawn.length === 1 && "wide" }, split && el("figcaption", {}, describeValue(split, panel[0])), el("div.charts", {}, charts.map((all) => all[at]))))),
    codes.length < allCodes.length && el("p.aside", {}, `It has ${codes.length} of the ${allCodes.length} lines. A filter brings up the others.`),
    leftOutCharts(panels.length - drawn.length));
}

/**
 * @template T
 * @param {T[]} all
 * @param {number} most
 */
function evenlySpread(all, most) {
  return Array.from({ length: most }, (_, at) => all[Math.round((at * (all.length - 1)) / (most - 1))]);
}

/**
 * Numbers are drawn to scale, and anything else evenly spaced.
 * @param {number[]} rows
 * @param {Dimension} across
 */
function acrossAxis(rows, across) {
  const codes = [...groupRows(rows, across).keys()];
  const numbers = codes.flatMap((code) => across.numbers[code] ?? []);
  const isNumeric = numbers.length > 1 && numbers.length >= codes.length - Number(across.labels[codes[codes.length - 1]] === "(none)");
  const places = new Map((isNumeric ? numbers : codes.map((_, at) => at)).map((place, at) => [codes[at], place]));
  const [low, high] = extent([...places.values()]);
  const margin = isNumeric ? (high - low) / 40 : 0.5;
  const axis = numberAxis([low - margin, high + margin], "plain", { whole: numbers.every(Number.isInteger), steps: 6 });
  const named = codes.length > 6 ? evenlySpread(codes, 4) : codes;
  if (!isNumeric) axis.ticks = named.map((code) => [places.get(code) ?? 0, across.labels[code].replace(/^(.{10}).{2,}/u, "$1…")]);
  return { axis, places: [...places].map(([code, place]) => ({ code, x: axis.at(place) })) };
}

/**
 * Draws one metric for each panel, on the same axes.
 * @param {Layout} layout
 * @param {Dimension} across
 * @param {number[][]} panels
 * @param {number[]} codes These are the lines.
 * @param {Metric} metric
 */
function lineCharts({ model, lines }, across, panels, codes, metric) {
  const { axis: x, places } = acrossAxis(panels.flat(), across);
  const bounds = model.metrics.filter((it) => metric.name === "win_rate" && /^win_rate_(low|high)$/.test(it.name));
  const plotted = panels.map((panel) => codes.map((code) => {
    const groups = groupRows(panel.filter((row) => (lines?.codes[row] ?? 0) === code), across);
    return places.map((place) => {
      const rows = groups.get(place.code);
      return rows && { x: place.x, rows, ...summarise(rows, metric) };
    });
  }));
  const values = plotted.flat(2).flatMap((it) => [it?.value, it?.band?.min, it?.band?.max]);
  const y = numberAxis(extent([0, metric.name === "win_rate" ? 1 : 0, ...values]), metric.unit, { padded: true, steps: 4 });
  const strips = places.map(({ x: at }, index) => [(places[index - 1]?.x ?? -at) + at, (places[index + 1]?.x ?? 200 - at) + at].map((sum) => sum / 2));

  return plotted.map((series) => {
    const columns = places.map((_, at) => series.flatMap((line) => line[at] ?? []));
    const bands = columns.map((points, at) => {
      const band = points.length > 0 && summarise(points.flatMap((it) => it.rows), metric).band;
      return band ? box(strips[at], [y.at(band.min ?? -Infinity), y.at(band.max ?? Infinity)]) : "";
    });
    const met = columns.map((points, at) => (points.length > 0 && points.every((it) => it.rows.every((row) => model.meetsTargets[row])) && !lines?.isSwept ? box(strips[at]) : ""));
    const curves = series.map((line, which) => {
      // A gap in the values is a gap in the line.
      const corners = line.map((it) => (it && it.value !== null ? `${it.x} ${y.at(it.value)}` : ""));
      const path = corners.map((corner, at) => corner && (corners[at - 1] ? "L" : "M") + corner);
      const dots = corners.filter((corner, at) => corner && (line.length <= MOST_DOTS || !(corners[at - 1] || corners[at + 1])));
      const [low, high] = bounds.map(({ values: ends }) => line.flatMap((it) => (it ? [`${it.x} ${y.at(meanOf(it.rows.map((row) => ends[row])) ?? 0)}`] : [])));
      return el("g", { class: `s${which}` },
        codes.length <= MOST_INTERVALS && high?.length > 0 && el("path.area", { d: `M${[...low, ...high.reverse()].join(" ")}` }),
        el("path.line", { d: path.join("") }),
        el("path.points", { d: dots.map((corner) => `M${corner}h0`).join("") }));
    });
    const hovers = columns.map((points, at) => hoverStrip(strips[at], [
      `At ${across.labels[places[at].code]}`,
      ...points.map((it) => `${lines ? `${labelOf(lines, it.rows[0])}: ` : ""}${describeSummary(it, it.rows.length, metric.unit)}`),
    ].join("\n")));
    return chart(x, y, [across.name, metric.title], [el("path.band", { d: bands.join("") }), el("path.met", { d: met.join("") }), curves, hovers]);
  });
}
