// @ts-check
// Numbers as text, as fightlab writes them elsewhere. No rounding turns "rarely" into "never".

const THREE_DIGITS = new Intl.NumberFormat("en", { maximumSignificantDigits: 3 });
const SIX_DIGITS = new Intl.NumberFormat("en", { maximumSignificantDigits: 6 });
const WHOLE = new Intl.NumberFormat("en", { maximumFractionDigits: 0 });
const COMPACT = new Intl.NumberFormat("en", { maximumSignificantDigits: 3, notation: "compact" });

/**
 * Writes a measured value, to about three digits.
 * @param {number | null} value
 * @param {Unit} unit
 */
function figure(value, unit) {
  if (value === null) return "none";
  if (unit !== "share") return (Math.abs(value) < 100 ? THREE_DIGITS : WHOLE).format(value).replace("-", "−");
  if (value === 0 || value === 1) return `${value * 100}%`;
  const decimals = Math.ceil(-Math.log10(Math.min(value, 1 - value) * 100) - 1e-6);
  const scale = 10 ** clamp(decimals, 1, 12);
  return `${(Math.round(value * 100 * scale) / scale).toFixed(clamp(decimals, 1, 12))}%`;
}

/**
 * Writes a value for a cell of a map, in which only never is 0 and only always is 100.
 * @param {number | null} value
 * @param {Unit} unit
 */
function shortFigure(value, unit) {
  if (value === null) return "–";
  if (unit !== "share") return COMPACT.format(value).replace("-", "−");
  const percent = Math.round(value * 100);
  return percent === 0 && value > 0 ? "<1" : percent === 100 && value < 1 ? ">99" : String(percent);
}

/**
 * Writes a value that somebody chose, such as a bound or a tick.
 * @param {number} value
 * @param {Unit} unit
 */
function exact(value, unit) {
  if (unit === "share") return `${SIX_DIGITS.format(value * 100)}%`;
  return (unit === "factor" ? "×" : "") + SIX_DIGITS.format(value).replace("-", "−");
}

/**
 * @param {Band} band
 * @param {Unit} unit
 */
function bandText({ min, max }, unit) {
  if (min === null) return `at most ${exact(max ?? 0, unit)}`;
  return max === null ? `at least ${exact(min, unit)}` : `${exact(min, unit)} to ${exact(max, unit)}`;
}

/**
 * Writes a change with its sign. Shares change in points.
 * @param {number} change
 * @param {Unit} unit
 */
function signed(change, unit) {
  const size = Math.abs(change);
  const text = unit === "share" && size >= 0.0005 ? (size * 100).toFixed(1) : COMPACT.format(unit === "share" ? Number((size * 100).toPrecision(1)) : size);
  return (change < 0 ? "−" : "+") + text;
}

/**
 * @param {Change} change
 * @param {Unit} unit
 */
function changeText({ value, bounds }, unit) {
  const margin = bounds && signed(Math.max(value - bounds[0], bounds[1] - value), unit).replace("+", " ±");
  return signed(value, unit) + (margin ?? "") + (unit === "share" ? " points" : "");
}

/**
 * @param {number} count
 * @param {string} noun
 */
function counted(count, noun) {
  return `${WHOLE.format(count)} ${noun}${count === 1 ? "" : "s"}`;
}

/**
 * @param {number} value
 * @param {number} low
 * @param {number} high
 */
function clamp(value, low, high) {
  return Math.min(Math.max(value, low), high);
}
