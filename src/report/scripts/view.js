// @ts-check
// What the reader has chosen. The address is the only place that keeps it.

/** A filter's key is this and the name of its dimension. */
const ONLY = "only.";

function currentView() {
  return new URLSearchParams(location.hash.slice(1));
}

/** @param {Record<string, string | null>} changes A null goes back to the default. */
function changeView(changes) {
  const view = currentView();
  for (const [key, value] of Object.entries(changes)) {
    if (value === null) view.delete(key);
    else view.set(key, value);
  }
  history.pushState(null, "", `#${view}`);
  dispatchEvent(new Event("hashchange"));
}

/**
 * Gives the rows that pass the filters. One that names something which is no longer there is ignored.
 * @param {Model} model
 * @param {URLSearchParams} view
 */
function filteredRows(model, view) {
  let rows = model.ids.map((_, row) => row);
  for (const { name, labels, codes } of model.dimensions) {
    const code = labels.indexOf(view.get(ONLY + name) ?? "\n");
    if (code >= 0) rows = rows.filter((row) => codes[row] === code);
  }
  return rows;
}

/**
 * @param {Dimension} dimension
 * @param {number} row
 */
function labelOf(dimension, row) {
  return dimension.labels[dimension.codes[row]];
}

/**
 * Writes a row's value so that it stands alone: `melee`, but `level 3`.
 * @param {Dimension} dimension
 * @param {number} row
 */
function describeValue(dimension, row) {
  const isBare = dimension.numbers[dimension.codes[row]] === null && !dimension.isSwept;
  return (isBare ? "" : `${dimension.name.replace(/^(hero|foe)\./, "")} `) + labelOf(dimension, row);
}

/**
 * Writes `knight vs ogre`, with the name of its matchups if there are several.
 * @param {Model} model
 * @param {number} row
 */
function pairTitle({ dimensions }, row) {
  const names = dimensions.find((it) => it.name === "matchup" && it.labels.length > 1);
  const suffix = names && labelOf(names, row) !== "(none)" ? ` (${labelOf(names, row)})` : "";
  return `${labelOf(dimensions[0], row)} vs ${labelOf(dimensions[1], row)}${suffix}`;
}

/**
 * @param {Model} model
 * @param {number} row
 */
function rowTitle(model, row) {
  const swept = model.dimensions.filter((it) => it.isSwept).map((it) => `${it.name} = ${labelOf(it, row)}`);
  return [pairTitle(model, row), ...swept].join(", ");
}
