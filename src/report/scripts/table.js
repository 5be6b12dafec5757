// @ts-check
// Tables: those that come worded, and the one of every matchup, which can be sorted.

const FIRST_ROWS = 12;
const MOST_TABLE_METRICS = 6;

/**
 * @param {Listing} listing
 * @param {string} [look] It is the class of the bars.
 */
function listingFigure({ caption, note, columns, names, rows, bars }, look = "hero") {
  const cell = (/** @type {string} */ text, /** @type {number} */ at, /** @type {number | undefined} */ bar) =>
    el("td", { class: at < names && "text" }, at === names && bar !== undefined && el("i.bar", { class: look, style: `--length:${bar.toFixed(3)}` }), el("span", {}, text));
  return el("figure.listing", {},
    el("figcaption", {}, caption),
    el("div.scroll", {}, el("table", {},
      el("tr", {}, columns.map((text, at) => el("th", { class: at < names && "text" }, text))),
      rows.map((row, index) => el("tr", {}, row.map((text, at) => cell(text, at, bars[index])))))),
    note && el("p.aside", {}, note));
}

/** @param {Layout} layout */
function tableSection({ model, view, kept, metric }) {
  const chief = model.metrics.filter((it) => it.isChief).slice(0, MOST_TABLE_METRICS);
  const metrics = chief.includes(metric) ? chief : [metric, ...chief];
  // A sort is a metric's name, with a minus before it for the highest first.
  const sort = view.get("sort") ?? "";
  const [sign, key] = sort.startsWith("-") ? [-1, sort.slice(1)] : [1, sort];
  const values = model.metrics.find((it) => it.name === key)?.values;
  const rows = [...kept];
  if (values) rows.sort((a, b) => Number(values[a] === null) - Number(values[b] === null) || sign * ((values[a] ?? 0) - (values[b] ?? 0)));
  const count = Math.max(Number(view.get("listed")) || 0, FIRST_ROWS);
  const heading = (/** @type {Metric} */ { name, title }) => el("th", { "aria-sort": name === key && (sign < 0 ? "descending" : "ascending") },
    el("button.link", { onclick: () => changeView({ sort: sort === `-${name}` ? name : sort === name ? null : `-${name}` }) }, title));
  const cell = (/** @type {number} */ row, /** @type {Metric} */ it) => {
    const summary = summarise([row], it);
    return el("td", { class: summary.missed > 0 && "miss", title: describeSummary(summary, 1, it.unit) },
      changeMark(summary.change, it.unit), summary.value === null ? "–" : figure(summary.value, it.unit));
  };
  return pageSection("table", counted(kept.length, "matchup"), null,
    el("figure.listing.full", {},
      el("div.scroll", {}, el("table", {},
        el("tr", {}, el("th.text", {}, "Matchup"), metrics.map(heading)),
        rows.slice(0, count).map((row) => el("tr", {},
          el("td.text", {}, el("button.link", { onclick: () => openMatchup(model.ids[row]) }, rowTitle(model, row))),
          metrics.map((it) => cell(row, it)))))),
      rows.length > count && el("button.link.more", { onclick: () => changeView({ listed: String(count * 4) }) }, "Show more")));
}
