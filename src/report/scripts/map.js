// @ts-check
// The heat map. It is a table, so that its labels stay in view and can be read aloud.

const MOST_PANELS = 24;
const MOST_CELLS = 21_000;

/** With more columns than these, the cells shrink, and then lose their numbers. */
const MAP_LOOKS = Object.entries({ dense: 24, bare: 60 });

/** Labels stand upright if they would take more characters than this, side by side. */
const LEVEL_LABELS = 90;

/** @param {Layout} layout */
function mapSection(layout) {
  const { model, view, kept, metric, split, rows, columns } = layout;
  const range = extent(kept.map((row) => metric.values[row]));
  const panels = [...groupRows(kept, split).values()];
  let room = MOST_CELLS;
  const fits = (/** @type {number[]} */ panel) => {
    const hadRoom = room > 0;
    room -= Math.min(distinct(panel, rows), MOST_HEADINGS) * Math.min(distinct(panel, columns), MOST_HEADINGS);
    return hadRoom;
  };
  const drawn = panels.slice(0, MOST_PANELS).filter(fits);
  const orders = [["", "as written"], ["high", "highest first"], ["low", "lowest first"]];
  const controls = [dimensionPicker(layout, "Rows", "rows"), dimensionPicker(layout, "Columns", "columns"), picker("Order", "order", orders, view.get("order") ?? "", null)];
  const judged = kept.filter((row) => typeof metric.bandOf[row] === "number").length;
  const keys = judged > 0
    ? [["cell below", "below its target"], ["cell within", "on target"], ["cell above", "above"], ...(judged < kept.length ? [["cell free", "no target of its own"]] : [])]
    : isEvenAtHalf(metric) ? [["cell losing", "the hero mostly loses"], ["cell winning", "mostly wins"]] : [];
  if (model.meetsTargets.includes(true)) keys.push(["cell ringed", "every target is met"]);
  return pageSection("map", metric.title + (metric.unit === "share" && columns ? ", in percent" : ""), controls,
    legend(keys),
    el("div.maps", {}, drawn.map((panel) => heatMap(layout, panel, range))),
    leftOutCharts(panels.length - drawn.length));
}

/** @param {number} count */
function leftOutCharts(count) {
  return count > 0 && el("p.aside", {}, `A filter brings up the other ${counted(count, "chart")}.`);
}

/** @param {Metric} metric */
function isEvenAtHalf(metric) {
  return metric.name === "win_rate" && metric.bands.length === 0;
}

/**
 * Gives a figure's class, and how strong its colour is from 0 to 1. Colour is centred on the target's band.
 * @param {Summary} summary
 * @param {Metric} metric
 * @param {[number, number]} range
 * @returns {[string, number]}
 */
function shade({ value, band, missed }, metric, [low, high]) {
  if (value === null) return [missed ? "void mixed" : "void", 0];
  const excess = band ? beyond(value, band) : 0;
  const scale = metric.unit === "share" ? 0.5 : (high - low) / 2 || 1;
  if (excess !== 0) return [excess < 0 ? "below" : "above", 0.2 + 0.8 * Math.min(Math.abs(excess) / scale, 1)];
  const suffix = missed ? " mixed" : "";
  if (band) return [`within${suffix}`, 1];
  if (isEvenAtHalf(metric)) return [value < 0.5 ? "losing" : "winning", Math.abs(value - 0.5) * 2];
  return [(metric.bands.length > 0 ? "free" : "amount") + suffix, (value - low) / (high - low || 1)];
}

/**
 * Gives the groups along one edge, and whether each starts a run of fighters that share a tag.
 * @param {Layout} layout
 * @param {number[]} panel
 * @param {Dimension | undefined} dimension
 */
function headings({ model, view, metric }, panel, dimension) {
  const sign = { high: -1, low: 1 }[view.get("order") ?? ""] ?? 0;
  const all = [...groupRows(panel, dimension)].map(([code, rows]) => ({ code, rows, mean: sign && meanOf(rows.map((row) => metric.values[row])) }));
  all.sort((a, b) => Number(a.mean === null) - Number(b.mean === null) || sign * ((a.mean ?? 0) - (b.mean ?? 0)));
  const firsts = all.map(({ rows }) => rows[0]);
  const starts = (/** @type {Dimension} */ { codes }) => firsts.map((row, at) => at > 0 && codes[row] !== codes[firsts[at - 1]]);
  const tag = model.dimensions.find((it) => {
    const runs = it.name.startsWith(`${dimension?.name}.`) ? starts(it).filter(Boolean).length + 1 : 0;
    return runs > 1 && runs <= all.length / 2 && runs === distinct(firsts, it);
  });
  const gaps = tag ? starts(tag) : [];
  return all.map((group, at) => ({ ...group, label: dimension?.labels[group.code] ?? "all", gap: gaps[at] ? "gap" : "" }));
}

/**
 * @param {Layout} layout
 * @param {number[]} panel
 * @param {[number, number]} range
 */
function heatMap(layout, panel, range) {
  const { model, metric, split, rows, columns } = layout;
  const both = [rows, columns].map((dimension) => headings(layout, panel, dimension));
  const [down, side] = both.map((all) => all.slice(0, MOST_HEADINGS));
  let first = true;
  /** @type {(group: number[] | undefined, gap: string) => Element} */
  const cell = (group, gap) => {
    if (!group) return el("td", { class: gap });
    const summary = summarise(group, metric);
    const [look, strength] = shade(summary, metric, range);
    const subject = group.length === 1 ? rowTitle(model, group[0]) : [rows, columns].flatMap((it) => (it ? [describeValue(it, group[0])] : [])).join(", ");
    const length = (summary.value ?? 0) / (metric.unit === "share" ? 1 : Math.max(range[1], 1e-300));
    const isEnd = metric.unit === "share" && summary.value !== null && Math.abs(summary.value - 0.5) >= 0.495;
    const button = el("button.cell", {
      class: look + (isEnd ? " end" : "") + (group.every((row) => model.meetsTargets[row]) ? " ringed" : ""),
      style: `--strength:${strength.toFixed(2)}${columns ? "" : `;--length:${clamp(length, 0, 1).toFixed(3)}`}`,
      title: `${subject || "All"}: ${describeSummary(summary, group.length, metric.unit)}`,
      tabindex: first ? 0 : -1,
      "aria-current": group.length === 1 && layout.view.get("matchup") === String(model.ids[group[0]]),
      onclick: () => (group.length === 1 ? openMatchup(model.ids[group[0]]) : drillDown(layout, group[0])),
    }, el("span", {}, (columns ? shortFigure : figure)(summary.value, metric.unit)), changeMark(summary.change, metric.unit));
    first = false;
    return el("td", { class: gap }, button);
  };
  const body = down.map(({ rows: own, label, gap }) => {
    const cells = groupRows(own, columns);
    return el("tr", { class: gap }, el("th", { scope: "row", title: label }, el("div", {}, label)), side.map((it) => cell(cells.get(it.code), it.gap)));
  });
  const looks = columns ? MAP_LOOKS.filter(([, most]) => side.length > most).map(([look]) => look) : ["single"];
  if (side.length * (extent(side.map((it) => it.label.length))[1] + 1) > Math.min(LEVEL_LABELS, innerWidth / 8)) looks.push("upright");
  const { band } = summarise(panel, metric);
  const isCut = both.some((all) => all.length > MOST_HEADINGS);
  return el("figure", {},
    (split || band) && el("figcaption", {}, split && describeValue(split, panel[0]), band && el("span", {}, `target ${bandText(band, metric.unit)}`)),
    el("div.scroll", {}, el("table.heat", { class: looks.join(" "), style: `--columns:${side.length}`, onkeydown: moveInMap },
      columns && el("thead", {},
        el("tr", {}, el("td"), el("th.axis", { colspan: side.length }, columns.name)),
        el("tr", {}, el("td.axis", {}, rows?.name), side.map(({ label, gap }) => el("th", { scope: "col", title: label, class: gap }, el("div", {}, label))))),
      el("tbody", {}, body))),
    isCut && el("p.aside", {}, `It has the first ${MOST_HEADINGS} rows and columns. Filter, sort or regroup it to see the others.`));
}

/**
 * Shows only the matchups of one cell.
 * @param {Layout} layout
 * @param {number} row
 */
function drillDown({ model, split, rows, columns }, row) {
  const isPair = (/** @type {Dimension} */ it) => ["hero", "foe", "matchup"].includes(it.name);
  const dimensions = [split, rows, columns].flatMap((it) => (!it ? [] : model.dimensions.includes(it) ? [it] : model.dimensions.filter(isPair)));
  changeView({ ...Object.fromEntries(dimensions.map((it) => [ONLY + it.name, labelOf(it, row)])), rows: null, columns: null });
}

/**
 * A map is one stop of the Tab key, and the arrows move within it, over any empty cells.
 * @param {Event} event
 */
function moveInMap(event) {
  if (!(event instanceof KeyboardEvent && event.target instanceof Element && event.currentTarget instanceof HTMLTableElement)) return;
  const step = { ArrowUp: [-1, 0], ArrowDown: [1, 0], ArrowLeft: [0, -1], ArrowRight: [0, 1] }[event.key];
  if (!step || event.altKey) return;
  event.preventDefault();
  let [row, column] = [event.target.closest("tr")?.rowIndex ?? 0, event.target.closest("td")?.cellIndex ?? 0];
  for (;;) {
    [row, column] = [row + step[0], column + step[1]];
    const next = event.currentTarget.rows[row]?.cells[column];
    const button = next?.querySelector("button");
    if (!next || button) return button?.focus();
  }
}
