// @ts-check
// The controls that change the view.

/** So many metrics have a button, and a list has at most so many values. */
const MOST_BUTTONS = 4;
const MOST_OPTIONS = 500;

/**
 * @param {string} label
 * @param {string} key It is the key in the address.
 * @param {string[][]} options Each has a value, and its words if those differ.
 * @param {string} chosen
 * @param {string | null} [blank] What the empty value puts in the address.
 */
function picker(label, key, options, chosen, blank = "") {
  const onchange = (/** @type {Event} */ { target }) => {
    if (target instanceof HTMLSelectElement) changeView({ [key]: target.value || blank });
  };
  const items = options.map(([value, words]) => el("option", { value, selected: value === chosen }, words ?? value));
  const isSet = blank === null && chosen !== "";
  return el("label.picker", { class: isSet && "set" }, el("span", {}, label), el("select", { name: key, onchange }, items));
}

/**
 * @param {Layout} layout
 * @param {string} label
 * @param {"split" | "rows" | "columns" | "across" | "lines"} key
 */
function dimensionPicker(layout, label, key) {
  return picker(label, key, [["", "none"], ...layout.choices.map((it) => [it.name])], layout[key]?.name ?? "");
}

/** @param {Layout} layout */
function viewBar(layout) {
  const { model, view, metric } = layout;
  const chief = model.metrics.filter((it) => it.isChief).slice(0, MOST_BUTTONS);
  const others = model.metrics.filter((it) => !chief.includes(it) && !isOfSample(it));
  const button = (/** @type {Metric} */ it) =>
    el("button", { "aria-pressed": String(it === metric), title: it.title, onclick: () => changeView({ metric: it.name }) },
      chief.some((other) => other !== it && other.label === it.label) ? it.title : it.label);
  const filters = model.dimensions.filter((it) => it.labels.length > 1).map(({ name, labels }) => {
    const chosen = labels.find((label) => label === view.get(ONLY + name)) ?? "";
    const listed = labels.filter((label, at) => at < MOST_OPTIONS || label === chosen);
    return picker(name, ONLY + name, [["", "all"], ...listed.map((label) => [label])], chosen, null);
  });
  const onclick = () => changeView(Object.fromEntries([...view.keys()].map((key) => [key, null])));
  return el("nav.toolbar", { "aria-label": "View" },
    el("div.controls", {},
      el("div.buttons", { role: "group", "aria-label": "Metric" }, chief.map(button)),
      picker("More", "metric", [["", "metrics"], ...others.map((it) => [it.name, it.title])], others.includes(metric) ? metric.name : "", null),
      dimensionPicker(layout, "A chart for each", "split")),
    el("div.controls", { role: "group", "aria-label": "Filters" },
      filters,
      el("button.link", { onclick, hidden: [...view.keys()].every((key) => key === "matchup") }, "Reset the view")));
}

/** @param {Metric} metric */
function isOfSample({ name, isChief }) {
  return !isChief && ["fights", "win_rate_low", "win_rate_high"].includes(name);
}

/**
 * @param {string} name
 * @param {string} heading
 * @param {Content} controls
 * @param {Content[]} content
 */
function pageSection(name, heading, controls, ...content) {
  return el("section", { id: name }, el("div.heading", {}, el("h2", {}, heading), el("div.controls", {}, controls)), ...content);
}

/** @param {number} id */
function openMatchup(id) {
  changeView({ matchup: String(id) });
}
