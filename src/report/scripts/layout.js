// @ts-check
// How the rows are arranged: as the address says, and otherwise as suits them best.

/**
 * @typedef {object} Layout
 * @property {Model} model
 * @property {URLSearchParams} view
 * @property {number[]} kept The rows that pass the filters.
 * @property {Metric} metric
 * @property {Dimension[]} choices The dimensions in which those rows differ.
 * @property {Dimension | undefined} split Each of its values has a chart of its own.
 * @property {Dimension | undefined} rows
 * @property {Dimension | undefined} columns
 * @property {Dimension | undefined} across
 * @property {Dimension | undefined} lines
 */

/** A map has at most so many rows, and as many columns. */
const MOST_HEADINGS = 130;
const MOST_LINES = 8;

/**
 * @param {Model} model
 * @param {URLSearchParams} view
 * @returns {Layout}
 */
function arrange(model, view) {
  const kept = filteredRows(model, view);
  const size = (/** @type {Dimension} */ dimension) => distinct(kept, dimension);
  const pairs = model.dimensions.some((it) => it.isSwept) ? [pairDimension(model)] : [];
  const choices = [...model.dimensions, ...pairs].filter((it) => size(it) > 1);
  const named = (/** @type {string | null} */ wanted) => choices.find((it) => it.name === wanted);
  /** @type {(key: string, usual: () => Dimension | undefined) => Dimension | undefined} */
  const chosen = (key, usual) => (view.get(key) === "" ? undefined : (named(view.get(key)) ?? usual()));

  const axes = choices.filter((it) => it.isSwept).sort((a, b) => size(b) - size(a));
  const pair = pairs.find((it) => choices.includes(it));
  const split = chosen("split", () => (axes.length === 0 ? named("matchup") : axes.length > 1 ? pair : undefined));
  const free = choices.filter((it) => it !== split);
  const grid = axes.length > 0 ? [axes[1] ?? pair, axes[0]].filter(Boolean) : bestGrid(kept, free, split);
  const rows = chosen("rows", () => grid.find((it) => it !== split && it?.name !== view.get("columns")));
  const columns = chosen("columns", () => grid.find((it) => it !== split && it !== rows));

  const scales = free.filter((it) => it.numbers.filter((number) => number !== null).length > 1).sort((a, b) => Number(size(b) > 2) - Number(size(a) > 2));
  const across = chosen("across", () => axes[0] ?? scales[0]);
  const few = free.filter((it) => it !== across && size(it) <= MOST_LINES);
  const isTextTag = (/** @type {Dimension} */ it) => it.name.includes(".") && it.numbers[0] === null;
  const lines = chosen("lines", () => (axes.length > 0 ? (axes[1] ?? pair) : (few.find(isTextTag) ?? few.find((it) => it.name === "hero"))));
  const metric = model.metrics.find((it) => it.name === view.get("metric")) ?? model.metrics[0];
  return { model, view, kept, metric, choices, split, rows, columns: columns === rows ? undefined : columns, across, lines };
}

/**
 * Picks the rows and columns that tell most matchups apart, and then those with the fewest empty cells. Where each
 * level meets its own tier, that is the heroes against the kinds of monster, and not a staircase.
 * @param {number[]} kept
 * @param {Dimension[]} free
 * @param {Dimension | undefined} split
 */
function bestGrid(kept, free, split) {
  const panels = [...groupRows(kept, split).values()];
  const [heroes, foes] = ["hero", "foe"].map((side) => {
    const own = [undefined, ...free.filter((it) => it.name.split(".")[0] === side)];
    const sized = own.map((dimension) => ({ dimension, sizes: panels.map((panel) => distinct(panel, dimension)) }));
    return sized.filter(({ dimension, sizes }) => !dimension || extent(sizes)[1] <= MOST_HEADINGS);
  });
  const grids = heroes.flatMap((down) => foes.map((side) => {
    const cell = (/** @type {number} */ row) => (down.dimension?.codes[row] ?? 0) * 1e6 + (side.dimension?.codes[row] ?? 0);
    const cells = panels.reduce((sum, panel) => sum + new Set(panel.map(cell)).size, 0);
    const area = panels.reduce((sum, _, at) => sum + down.sizes[at] * side.sizes[at], 0);
    return { cells, area, width: extent(side.sizes)[1], dimensions: [down.dimension, side.dimension] };
  }));
  grids.sort((a, b) => b.cells - a.cells || a.area - b.area || a.width - b.width);
  const [down, side] = grids[0].dimensions;
  if (down || side) return down ? [down, side] : [side];
  return [free[0], free[1]];
}

/**
 * Tells a sweep's matchups apart, whatever their point.
 * @param {Model} model
 * @returns {Dimension}
 */
function pairDimension(model) {
  /** @type {Map<string, number>} */
  const seen = new Map();
  const codes = model.ids.map((_, row) => {
    const title = pairTitle(model, row);
    return seen.get(title) ?? seen.set(title, seen.size).size - 1;
  });
  return { name: "hero and foe", isSwept: false, labels: [...seen.keys()], numbers: Array(seen.size).fill(null), codes };
}
