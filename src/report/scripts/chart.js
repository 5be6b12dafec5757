// @ts-check
// Charts with two axes. Labels are placed by percentages and only the marks are stretched, so text keeps its size.

/** @typedef {{ at: (value: number) => number, ticks: [number, string][] }} Axis `at` gives a place from 0 to 100. */

/**
 * @param {[number, number]} ends
 * @param {Unit} unit
 * @param {{ padded?: boolean, whole?: boolean, steps?: number }} [options] A padded axis runs from tick to tick.
 * @returns {Axis}
 */
function numberAxis([low, high], unit, { padded = false, whole = false, steps = 5 } = {}) {
  if (!(high - low > Math.abs(high) * 1e-9)) high = low + (Math.abs(low) / 10 || 1);
  const power = 10 ** Math.floor(Math.log10((high - low) / steps));
  const digit = [1, 2, 2.5, 5].find((it) => it * power * steps >= (high - low) * 0.999 && !(whole && it === 2.5)) ?? 10;
  const step = Math.max(digit * power, whole ? 1 : 0);
  if (padded) [low, high] = [Math.floor(low / step + 1e-9) * step, Math.ceil(high / step - 1e-9) * step];
  const isLarge = unit === "plain" && step >= 1000 && step * 50 >= Math.max(high, -low);
  /** @type {[number, string][]} */
  const ticks = [];
  for (let tick = Math.ceil(low / step - 1e-6); tick <= high / step + 1e-6; tick++) {
    ticks.push([tick * step, isLarge ? COMPACT.format(tick * step + 0) : exact(tick * step + 0, unit)]);
  }
  return { at: (value) => Math.round(clamp((value - low) / (high - low), 0, 1) * 1e4) / 100, ticks };
}

/**
 * @param {Axis} x
 * @param {Axis} y
 * @param {[string, string]} titles
 * @param {Content} marks They are drawn in a square from 0 to 100, with 0 at the bottom.
 */
function chart(x, y, [xTitle, yTitle], marks) {
  return el("div.chart", {},
    el("p.y", {}, yTitle),
    el("svg", { role: "img", "aria-label": `${yTitle} by ${xTitle}` },
      el("g.y", {}, y.ticks.map(([value, text]) => el("text", { y: `${100 - y.at(value)}%` }, text))),
      el("g.x", {}, x.ticks.map(([value, text]) => el("text", { x: `${x.at(value)}%`, y: "100%" }, text))),
      el("svg", { viewBox: "0 -100 100 100", preserveAspectRatio: "none" },
        el("g", { transform: "scale(1 -1)" }, el("path.grid", { d: y.ticks.map(([value]) => `M0 ${y.at(value)}h100`).join("") }), marks))),
    el("p.x", {}, xTitle));
}

/**
 * Gives the outline of a rectangle.
 * @param {number[]} across
 * @param {number[]} up
 */
function box([left, right], [bottom, top] = [0, 100]) {
  return `M${left} ${bottom}V${top}H${right}V${bottom}z`;
}

/**
 * Draws a strip from top to bottom that shows some text on hover.
 * @param {number[]} across
 * @param {string} text
 */
function hoverStrip(across, text) {
  return el("path.hover", { d: box(across) }, el("title", {}, text));
}

/** @param {string[][]} entries Each has a class, which gives the swatch its look, and its meaning. */
function legend(entries) {
  return el("ul.legend", {}, entries.map(([look, meaning]) => el("li", {}, el("i", { class: look }), meaning)));
}

/** @param {Histogram} histogram */
function barChart({ caption, axis, series, start, width, last, total, counts }) {
  // A whole number lies in the middle of its own stretch, and a few bars do not fill the chart.
  const edge = (/** @type {number} */ bar) => start + bar * width - 0.5;
  const room = (Math.max(8 - counts.length, 0) * width) / 2;
  const x = numberAxis([Math.max(edge(0) - room, -0.5), edge(counts.length) + room], "plain", { whole: true });
  const height = (/** @type {number[]} */ stack) => stack.reduce((sum, count) => sum + count, 0) / total;
  const y = numberAxis([0, extent(counts.map(height))[1]], "share", { padded: true, steps: 4 });
  const bars = series.map(([look], which) => el("path", {
    class: look,
    d: counts.map((stack, bar) => box([edge(bar), edge(bar + 0.92)].map(x.at), [which, which + 1].map((end) => y.at(height(stack.slice(0, end)))))).join(""),
  }));
  const hovers = counts.map((stack, bar) => {
    const [low, high] = [edge(bar) + 0.5, bar + 1 === counts.length ? last : edge(bar + 1) - 0.5];
    const shares = series.flatMap(([, words], which) => (stack[which] ? [`${figure(stack[which] / total, "share")} ${words}`] : []));
    const span = WHOLE.format(low) + (high > low ? ` to ${WHOLE.format(high)}` : "");
    return shares.length > 0 && hoverStrip([edge(bar), edge(bar + 1)].map(x.at), `${span}: ${shares.join(", ")}`);
  });
  const occurring = series.filter((_, which) => counts.some((stack) => stack[which] > 0));
  return el("figure", {}, el("figcaption", {}, caption, series.length > 1 && legend(occurring)), chart(x, y, [axis, ""], [bars, hovers]));
}
