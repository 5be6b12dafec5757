// @ts-check
// One matchup: its figures, and its detail if the page has that.

const MOST_TILES = 6;

/**
 * @param {Model} model
 * @param {number} row
 * @param {Detail | string} detail Text says why there is none.
 */
function matchupContent(model, row, detail) {
  const defined = model.metrics.filter((it) => !isOfSample(it) && (it.values[row] !== null || typeof it.bandOf[row] === "number"));
  const isTelling = (/** @type {Metric} */ it) => it.isChief || (/^(draw_rate|timeout_rate|deaths_per_hour)$/.test(it.name) && it.values[row] !== 0);
  const tiles = defined.filter(isTelling).filter((it, at) => at < MOST_TILES || summarise([row], it).missed > 0);
  const all = defined.map((it) => [it.title, describeSummary(summarise([row], it), 1, it.unit)]);
  return [
    el("ul.tiles", {}, tiles.map((it) => metricTile(model, row, it))),
    typeof detail === "string" ? el("p.lead", {}, detail) : el("div", {}, detailParts(detail)),
    foldedPart("Every metric", listingFigure({ caption: "", note: "", columns: [], names: 1, rows: all, bars: [] })),
  ];
}

/**
 * @param {Model} model
 * @param {number} row
 * @param {Metric} metric
 */
function metricTile(model, row, metric) {
  const { value, band, missed, change } = summarise([row], metric);
  const [low, high] = ["low", "high"].map((end) => model.metrics.find((it) => it.name === `${metric.name}_${end}`)?.values[row]);
  const hasInterval = metric.name === "win_rate" && typeof low === "number" && typeof high === "number";
  return el("li", {},
    metric.title,
    el("b", {}, figure(value, metric.unit)),
    hasInterval && el("small", { title: "The 95% interval" }, `${figure(low, "share")} to ${figure(high, "share")}`),
    band && el("small", { class: missed > 0 ? "miss" : "hit" }, `target ${bandText(band, metric.unit)}`),
    change && el("small.change", {}, changeText(change, metric.unit)));
}

/**
 * @param {string} heading
 * @param {Content} content
 */
function foldedPart(heading, content) {
  return el("details.part", {}, el("summary", {}, el("h3", {}, heading)), content);
}

/** @param {Detail} detail */
function detailParts({ tables, damage, stats, charts, odds, fight, commands }) {
  const fighters = stats.map((side, at) => el("div", { class: ["hero", "foe"][at] }, side.map((fighter) =>
    el("div.fighter", {}, el("strong", {}, fighter.name), el("dl", {}, fighter.values.map(([key, value]) => el("div", {}, el("dt", {}, key), el("dd", {}, value))))))));
  const part = (/** @type {string} */ heading, /** @type {Element[]} */ figures) =>
    el("div.part", { hidden: figures.length === 0 }, el("h3", {}, heading), el("div.figures", {}, figures));
  return [
    el("div", {}, tables.map((table) => el("div.part", {}, listingFigure(table)))),
    part("Who fights", fighters),
    part("Where the damage comes from", damage.flatMap((table, at) => (table.rows.length > 0 ? [listingFigure(table, ["hero", "foe"][at])] : []))),
    part("How it goes", charts.map(barChart)),
    foldedPart("The odds, step by step", el("div.odds", {}, odds.map((table) => listingFigure({ ...table, columns: [] })))),
    foldedPart("A typical fight", el("div.fight", {}, fight.map(fightRound))),
    commands.length > 0 && foldedPart("Replay others, from this report's folder", commands.map((command) => el("code", {}, command))),
  ];
}

/** @param {string[]} lines An event is indented by two spaces, and what explains it by more. */
function fightRound(lines) {
  const look = (/** @type {string} */ line) => (line.startsWith("    ") ? "rolls" : line.startsWith(" ") ? "event" : "start");
  return el("div.round", {}, lines.map((line) => el("p", { class: look(line) }, line.trim().replace(/^== /, ""))));
}

/**
 * It lies beside the page and not over it, so that the map and a panel can still be used.
 * @param {Model} model
 * @param {number} row
 * @param {Detail | string} detail
 */
function matchupDrawer(model, row, detail) {
  const tags = model.dimensions.filter((it) => /^(hero|foe)\./.test(it.name) && labelOf(it, row) !== "(none)");
  return el("article.drawer", { id: "matchup", role: "dialog", "aria-labelledby": "matchup-title", tabindex: -1 },
    el("div.heading", {},
      el("div", {}, el("h2", { id: "matchup-title" }, rowTitle(model, row)), el("ul.facts", {}, tags.map((it) => el("li", {}, describeValue(it, row))))),
      el("button.close", { onclick: () => changeView({ matchup: null }) }, "Close")),
    matchupContent(model, row, detail));
}
