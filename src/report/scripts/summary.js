// @ts-check
// The top of the page: the targets and the findings.

/** @param {Model} model */
function summarySection(model) {
  const { verdict, targets, findings } = model;
  return el("div.summary", { class: (targets.length > 4 || !verdict) && "stacked" },
    el("figure", { id: "targets", hidden: !verdict },
      el("h2.note", { class: verdict?.tone, title: verdict?.evidence }, verdict?.claim),
      el("div.rows", {}, targets.map((target) => targetRow(model, target)))),
    el("figure", { id: "findings", hidden: findings.length === 0 }, el("div.rows", {}, findings.map((note) => findingRow(model, note)))));
}

/**
 * @param {Model} model
 * @param {{ examples: Example[], more: number }} list
 */
function exampleList(model, { examples, more }) {
  const subject = (/** @type {Example} */ { subject: words, matchup }) =>
    matchup !== null && model.ids.includes(matchup) ? el("button.link", { onclick: () => openMatchup(matchup) }, words) : words;
  return el("ul.examples", {},
    examples.map((it) => el("li", {}, subject(it), it.text && `: ${it.text}`)),
    more > 0 && el("li", {}, `and ${WHOLE.format(more)} more`));
}

/**
 * @param {Model} model
 * @param {Note} note
 */
function findingRow(model, note) {
  const words = el("div.note", { class: note.tone }, el("strong", {}, note.claim), el("p", {}, note.evidence));
  if (note.examples.length === 0 && !note.command) return el("div.row", {}, words);
  return el("details.row", {}, el("summary", {}, words), exampleList(model, note), note.command && el("code", {}, note.command));
}

/**
 * @param {Model} model
 * @param {Target} target
 */
function targetRow(model, target) {
  return el("details.row", {},
    el("summary", {}, el("div.note.target", { class: target.missed > 0 ? "bad" : "good" },
      el("div", {}, el("strong", {}, target.name), " ", el("p", {}, target.wanted)),
      el("b", {}, target.result),
      targetStrip(target))),
    exampleList(model, target));
}

/**
 * Draws every check of a target as a dot on one track, on which the band is shaded.
 * @param {Target} target
 */
function targetStrip({ values, band, unit, wanted, result }) {
  const [low, high] = extent([...values, band.min, band.max]);
  const room = (high - low) / 4 || Math.abs(high) / 4 || 1;
  const ends = unit === "share" ? [Math.max(low - room, 0), Math.min(high + room, 1)] : [low >= 0 ? Math.max(low - room, 0) : low - room, high + room];
  const axis = numberAxis([ends[0], ends[1]], unit, { padded: true, steps: 4 });
  const [from, to] = [axis.at(band.min ?? -Infinity), axis.at(band.max ?? Infinity)];
  const dot = (/** @type {number} */ value, /** @type {number} */ index) => el("circle", {
    class: beyond(value, band) < 0 ? "below" : beyond(value, band) > 0 ? "above" : "within",
    cx: `${axis.at(value)}%`,
    // Many dots are scattered over the track's height, so that fewer hide each other.
    cy: values.length > 8 ? 4 + ((index * 7) % 11) : 9,
    r: values.length > 8 ? 2.5 : 4.5,
  });
  return el("svg.strip", { role: "img", "aria-label": `${wanted}: ${result}` },
    el("rect.track", { width: "100%", height: 18, rx: 3 }),
    el("rect.band", { x: `${from}%`, width: `${Math.max(to - from, 0.4)}%`, height: 18 }),
    values.map(dot),
    axis.ticks.map(([value, text]) => el("text", { x: `${axis.at(value)}%`, y: 31 }, text)));
}
