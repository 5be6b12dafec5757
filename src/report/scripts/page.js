// @ts-check
// The whole page, drawn again whenever the model or the address changes.

/** @typedef {{ loadDetail?: (id: number) => Promise<Detail | null | undefined> }} ShowOptions */

/**
 * @typedef {object} Shown
 * @property {Model} model
 * @property {ShowOptions} options
 * @property {Map<number, Detail | string>} loaded It has the details of this model that have been asked for.
 */

/** @type {Shown | undefined} */
let shown;

/** @type {{ id: number, opener: Element | null, detail: Detail | string } | undefined} */
let opened;

const NO_DETAIL = "This page has only the figures of this matchup. For its stats, its odds and a fight to read, run it alone.";

/**
 * Gives a matchup's detail, and asks for it if need be. While it is on its way, that of the earlier model stays.
 * @param {Shown} own
 * @param {number} id
 * @returns {Detail | string}
 */
function detailOf(own, id) {
  const { model, options, loaded } = own;
  if (!model.details[id] && options.loadDetail && !loaded.has(id)) {
    loaded.set(id, opened?.id === id ? opened.detail : "Loading…");
    void options.loadDetail(id).catch(() => "The detail could not be loaded.").then((detail) => {
      loaded.set(id, detail ?? NO_DETAIL);
      if (shown === own) drawPage();
    });
  }
  return model.details[id] ?? loaded.get(id) ?? NO_DETAIL;
}

/** @param {Layout} layout */
function explorer(layout) {
  const { model, kept, across, lines } = layout;
  if (kept.length === 0) return [viewBar(layout), el("p.empty", {}, "No matchup passes all of these filters.")];
  const hasCurves = across || layout.view.has("across");
  const charts = [mapSection(layout), hasCurves && linesSection(layout)];
  const leadsWithLines = model.dimensions.some((it) => it.isSwept) && across?.numbers[0] !== null && distinct(kept, lines) <= 6;
  return [viewBar(layout), ...(leadsWithLines ? charts.reverse() : charts), tableSection(layout)];
}

function drawPage() {
  const root = document.getElementById("page");
  if (!shown || !root) return;
  const { model } = shown;
  const view = currentView();
  const isAlone = model.ids.length === 1;
  const row = isAlone ? 0 : model.ids.indexOf(Number(view.get("matchup") || -1));
  const [before, id] = [opened, model.ids[row]];
  const opener = document.activeElement?.closest("#matchup") ? before?.opener : document.activeElement;
  opened = row < 0 ? undefined : { id, detail: detailOf(shown, id), opener: (before?.id === id ? before.opener : opener) ?? null };
  document.title = `${model.title} · fightlab`;
  patchChildren(root, el("div", {},
    el("header", {}, el("p.brand", {}, "fightlab"), el("h1", {}, model.title), el("ul.facts", {}, model.facts.map((fact) => el("li", {}, fact)))),
    el("main", {},
      summarySection(model),
      el("div.figures.tiers", {}, model.tiers.map((list) => listingFigure(list))),
      isAlone && opened ? el("article", { id: "matchup" }, matchupContent(model, 0, opened.detail)) : el("div", {}, explorer(arrange(model, view))),
      model.leftOut.length > 0 && pageSection("left-out", "What this report leaves out", null,
        el("p.lead", {}, `${model.leftOut.join(" ")} All the figures are in summary.csv. For any matchup's own report, run this in the report's folder:`),
        el("code", {}, "fightlab run run.json --hero NAME --foe NAME --out alone --open"))),
    opened && !isAlone && matchupDrawer(model, row, opened.detail)));

  if (isAlone || before?.id === opened?.id) return;
  const focus = opened ? document.getElementById("matchup") : before?.opener;
  if (focus instanceof HTMLElement) focus.focus({ preventScroll: true });
}

addEventListener("hashchange", drawPage);
addEventListener("keydown", (event) => {
  if (event.key === "Escape" && currentView().has("matchup")) changeView({ matchup: null });
});

const fightlab = {
  /**
   * Draws the page from a model, and keeps the view. `loadDetail` is asked for an open matchup that the model lacks.
   * @param {Model} model
   * @param {ShowOptions} [options]
   */
  show(model, options = {}) {
    shown = { model, options, loaded: new Map() };
    drawPage();
  },
};
