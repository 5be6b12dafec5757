// @ts-check
// Grouping rows, and the figure of a group.

/**
 * @typedef {object} Summary
 * @property {number | null} value The mean, unless any row lacks the metric.
 * @property {Band | null} band The band of the rows' targets, if it is the same for all.
 * @property {number} missed How many of the rows lie outside their own bands.
 * @property {Change | null} change
 */

/**
 * Groups rows by their codes, in rising order. Without a dimension they are one group.
 * @param {number[]} rows
 * @param {Dimension | undefined} dimension
 */
function groupRows(rows, dimension) {
  /** @type {Map<number, number[]>} */
  const groups = new Map();
  for (const row of rows) {
    const code = dimension?.codes[row] ?? 0;
    if (!groups.get(code)?.push(row)) groups.set(code, [row]);
  }
  return new Map([...groups].sort(([a], [b]) => a - b));
}

/**
 * @param {number[]} rows
 * @param {Dimension | undefined} dimension
 */
function distinct(rows, dimension) {
  return new Set(rows.map((row) => dimension?.codes[row])).size;
}

/** @param {(number | null | undefined)[]} values */
function meanOf(values) {
  let sum = 0;
  for (const value of values) {
    if (value === null || value === undefined) return null;
    sum += value;
  }
  return sum / values.length;
}

/**
 * Gives the least and the greatest, or 0 and 1 if there are none.
 * @param {(number | null | undefined)[]} values
 * @returns {[number, number]}
 */
function extent(values) {
  let [low, high] = [Infinity, -Infinity];
  for (const value of values) if (typeof value === "number") [low, high] = [Math.min(low, value), Math.max(high, value)];
  return low <= high ? [low, high] : [0, 1];
}

/**
 * Measures how far a value lies below its band, as a negative number, or above it.
 * @param {number} value
 * @param {Band} band
 */
function beyond(value, { min, max }) {
  // A mean of values that lie right on a bound may be a rounding error past it.
  const excess = value - clamp(value, min ?? -Infinity, max ?? Infinity);
  return Math.abs(excess) > Math.abs(value) * 1e-12 ? excess : 0;
}

/**
 * @param {number[]} rows There is at least one.
 * @param {Metric} metric
 * @returns {Summary}
 */
function summarise(rows, { values, bands, bandOf, changes }) {
  const band = (/** @type {number} */ row) => bands[bandOf[row] ?? -1] ?? null;
  const misses = (/** @type {number} */ row) => {
    const value = values[row];
    return band(row) && (value === null || beyond(value, band(row)) !== 0);
  };
  // Matchups share their luck, so the means of their bounds are safe bounds for their mean.
  const value = meanOf(rows.map((row) => changes[row]?.value));
  const [low, high] = [0, 1].map((end) => meanOf(rows.map((row) => changes[row]?.bounds?.[end])));
  return {
    value: meanOf(rows.map((row) => values[row])),
    band: rows.every((row) => band(row) === band(rows[0])) ? band(rows[0]) : null,
    missed: rows.filter(misses).length,
    change: value ? { value, bounds: low === null || high === null ? null : [low, high] } : null,
  };
}

/**
 * Gives a change's element, unless it is known to be within noise. One from very few fights has no bounds.
 * @param {Change | null} change
 * @param {Unit} unit
 */
function changeMark(change, unit) {
  if (!change || (change.bounds && change.bounds[0] <= 0 && change.bounds[1] >= 0)) return null;
  return el("small.change", { class: !change.bounds && "unsure" }, signed(change.value, unit));
}

/**
 * Says all about a figure, for a tooltip and a screen reader.
 * @param {Summary} summary
 * @param {number} count
 * @param {Unit} unit
 */
function describeSummary({ value, band, missed, change }, count, unit) {
  const parts = [figure(value, unit)];
  if (count > 1) parts.push(value === null ? `since some of ${counted(count, "matchup")} have none` : `the mean of ${counted(count, "matchup")}`);
  if (band) parts.push(`${count === 1 && missed ? "misses its " : ""}target ${bandText(band, unit)}`);
  if (count > 1 && missed) parts.push(`${missed} missed`);
  if (change) parts.push(`changed by ${changeText(change, unit)}`);
  return parts.join(", ");
}
