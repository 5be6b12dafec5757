// Saving, downloading, and stepping through a fight.

/**
 * @typedef {{ path: string, saved: number, value: number, file: string, is_elsewhere: boolean, is_formula: boolean }} SavedValue
 * @typedef {{ names: string[], full: number[], heroes: number }} FightLineUp
 * @typedef {{ number: number, line_ups: FightLineUp[], steps: { text: string, line_up: number, health: number[] }[] }} FightSteps
 */

async function review() {
  /** @type {{ revision: number, folder: string, values: SavedValue[] }} */
  const { revision, folder, values } = await post("act", { do: "review" });
  const sections = [...new Set(values.map((it) => it.file))].map((file) => {
    const own = values.filter((it) => it.file === file);
    const rows = own.map(({ path, saved, value, is_formula }) => {
      const before = is_formula ? `a formula (${plain(saved)})` : plain(saved);
      return el("li", {}, el("span.path", {}, path), `${before} → `, el("b", {}, plain(value)));
    });
    const where = own[0].is_elsewhere
      ? ` is left alone. These go to tuned.csv in ${folder}, with a copy of any roster, for you to paste back.`
      : " gets these, and keeps its comments and layout.";
    return el("div", {}, el("p", {}, el("b", {}, file), where), el("ul", {}, ...rows));
  });
  part("#review > div").replaceChildren(...sections);
  part("#confirm").onclick = () => act({ do: "save", revision });
  part("#review", HTMLDialogElement).showModal();
}

part("#save").onclick = () => enqueue(review);

for (const [kind, name] of Object.entries({ csv: "summary.csv", xlsx: "results.xlsx" })) {
  const button = part(`#${kind}`);
  button.onclick = async () => {
    if (button.ariaBusy) return;
    button.ariaBusy = "true";
    try {
      await lastTask;
      const href = URL.createObjectURL(await post("ask", { for: kind }));
      Object.assign(document.createElement("a"), { href, download: name }).click();
      setTimeout(() => URL.revokeObjectURL(href), 60_000);
    } catch (error) {
      showFailure(error);
    }
    button.ariaBusy = null;
  };
}

const fightMatchup = part("#fight-matchup", HTMLSelectElement);
const fightNumber = part("#fight-number", HTMLInputElement);
const fightStep = part("#fight-step", HTMLInputElement);

/** @type {FightSteps | null} */
let steppedFight = null;
let fightRequest = new AbortController();

/** @param {"win" | "loss" | { number: number }} fight */
async function loadFight(fight) {
  fightRequest.abort();
  const { signal } = (fightRequest = new AbortController());
  try {
    /** @type {FightSteps} */
    const loaded = await post("ask", { for: "fight", matchup: fightMatchup.selectedIndex, fight }, signal);
    steppedFight = loaded;
    fightNumber.valueAsNumber = loaded.number;
    fightStep.max = String(loaded.steps.length - 1);
    showStep(0);
  } catch (error) {
    if (!signal.aborted) part("#fight-log").textContent = reasonOf(error);
  }
}

/** @param {number} wanted */
function showStep(wanted) {
  if (!steppedFight) return;
  fightStep.valueAsNumber = wanted;
  const steps = steppedFight.steps.slice(0, fightStep.valueAsNumber + 1);
  const { text, line_up, health } = steps[steps.length - 1];
  const { names, full, heroes } = steppedFight.line_ups[line_up];
  const bars = names.map((name, at) => {
    const value = health[at] ?? 0;
    const bar = el("progress", { max: Math.max(full[at] ?? 0, value, 1), value });
    return el("label", {}, el("span.path", {}, name), value.toLocaleString("en"), bar);
  });
  part("#fight-health").replaceChildren(el("div.hero", {}, bars.slice(0, heroes)), el("div.foe", {}, bars.slice(heroes)));
  const log = part("#fight-log");
  log.replaceChildren(steps.slice(0, -1).map((step) => step.text).join(""), el("mark", {}, text));
  log.scrollTop = log.scrollHeight;
}

function loadNumberedFight() {
  void loadFight({ number: Math.min(Math.max(Math.floor(fightNumber.valueAsNumber) || 0, 0), 1e12 - 1) });
}

/**
 * Starts with the matchup that is open on the page, or else the one that was chosen last.
 * @param {string[]} titles
 */
function openFight(titles) {
  const chosen = (opened && titles[opened.id]) ?? fightMatchup.value;
  fightMatchup.replaceChildren(...titles.map((title) => new Option(title, title, false, title === chosen)));
  part("#fight", HTMLDialogElement).showModal();
  loadNumberedFight();
}

fightMatchup.onchange = fightNumber.onchange = loadNumberedFight;
fightStep.oninput = () => showStep(fightStep.valueAsNumber);
part("#step-back").onclick = () => showStep(fightStep.valueAsNumber - 1);
part("#step-on").onclick = () => showStep(fightStep.valueAsNumber + 1);
part("#find-win").onclick = () => loadFight("win");
part("#find-loss").onclick = () => loadFight("loss");
part("#fight").onclose = () => fightRequest.abort();
