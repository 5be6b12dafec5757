// Following the server's status: the picture, the buttons, the unsaved changes, and whatever has gone wrong.

/** @type {Record<string, string>} */
const STARTERS = {
  grinweld: "An idle RPG: one hero grinds monsters for XP and drops.",
  helbreath: "A real-time MMORPG: characters hunt monsters, and each other.",
  stoneshard: "A turn-based roguelike: skills, injuries and packs of foes.",
  custom: "Your own game, in a short rules file that you edit.",
};

/** @type {StudioStatus | null} */
let current = null;

/** An earlier studio left these unsaved, and the user has not yet said what to do with them. @type {UnsavedChange[]} */
let earlierChanges = [];

function drawnRevision() {
  return current?.picture?.revision ?? 0;
}

/** @param {object} action */
function act(action) {
  enqueue(() => post("act", action));
}

async function follow() {
  for (let failures = 0; failures < 2 && !current?.has_stopped; ) {
    const seen = { version: current?.version, picture: current?.picture?.number, is_tuning: isTuning() };
    const answer = await post("status", seen).catch(() => null);
    // A computer that wakes from sleep drops its connections, so one failure is not the end.
    failures = answer ? 0 : failures + 1;
    if (!answer) continue;
    if (answer.model) drawModel(answer.model);
    showStatus(answer.status);
    onPicture(drawnRevision());
  }
  const count = current?.draft?.changes.length;
  const kept = count ? ` On the same port it offers to restore your ${counted(count, "unsaved change")}:` : "";
  const remedy = `Start fightlab studio again, and use the new address that it prints.${kept}`;
  showTrouble("The studio has stopped.", remedy, current?.command);
  if (!current?.has_stopped) part("#trouble").append(control("Try again", () => location.reload()));
  part("#progress").textContent = "Not connected";
  part("#progress").className = "";
  for (const element of document.querySelectorAll("#studio-top .inline:first-child button, #studio-body :is(button, input)")) {
    element.toggleAttribute("disabled", true);
  }
}

/** A matchup's detail takes a whole run of it, so during a drag it waits this many milliseconds for the next picture. */
const DETAIL_PAUSE = 300;
let detailRequests = new AbortController();

/** @param {Model} model */
function drawModel(model) {
  detailRequests.abort();
  const { signal } = (detailRequests = new AbortController());
  const isStill = new Promise((goOn) => setTimeout(goOn, DETAIL_PAUSE));
  fightlab.show(model, { loadDetail: (matchup) => isStill.then(() => post("ask", { for: "detail", matchup }, signal)) });
  part("#open-fight").onclick = () => openFight(model.ids.map((_, row) => rowTitle(model, row)));
}

function isTuning() {
  return typeof current?.tuning_fights === "number";
}

/** @param {StudioStatus} status */
function showStatus(status) {
  const [before, { draft }] = [current, status];
  current = status;
  /** @param {(status: StudioStatus) => unknown} pick */
  const isNew = (pick) => !before || JSON.stringify(pick(before)) !== JSON.stringify(pick(status));
  if (isNew((it) => it.notice ?? it.revision)) showNotice(status.notice);
  if (isNew((it) => it.revision)) sliderRows.forEach((row) => (row.problem.textContent = ""));
  if (isNew((it) => [it.load_error, it.play_error, it.starters])) showErrors(status);
  if (isNew((it) => [it.revision, it.draft?.safe_ranges]) && !status.has_stopped) listSliders();
  if (draft && isNew((it) => it.draft)) {
    keepCopy(status.file, draft, !before?.draft);
    showChanges(draft, status.command);
  }
  const count = draft?.changes.length ?? 0;
  const isIdle = !isTuning();
  const usable = {
    undo: isIdle && draft?.can_undo,
    redo: isIdle && draft?.can_redo,
    reset: isIdle && count,
    save: isIdle && count,
    sliders: isIdle,
    tune: draft,
    search: draft,
    csv: draft,
    xlsx: draft,
    "open-fight": status.picture,
  };
  for (const [id, isUsable] of Object.entries(usable)) part(`#${id}`).disabled = !isUsable;
  part("#tune").textContent = isIdle ? "Tune" : "Stop";
  const [className, textContent] = progressOf(status);
  Object.assign(part("#progress"), { className, textContent });
}

/** @param {StudioStatus} status */
function progressOf({ draft, picture, revision, tuning_fights, load_error, play_error }) {
  if (tuning_fights !== null) return ["busy", `Tuning: ${counted(tuning_fights, "fight")} so far`];
  if (!draft) return ["", "No scenario yet"];
  if (play_error) return ["", "These values cannot be played"];
  if (picture?.revision !== revision) return ["busy", "Playing…"];
  if (picture.rough_fights !== null) return ["busy", `Rough, from ${counted(picture.rough_fights, "fight")}. Refining…`];
  if (load_error) return ["", "From the last good save"];
  return ["exact", draft.changes.length ? `Up to date, with ${counted(draft.changes.length, "unsaved change")}` : "Up to date with the saved file"];
}

/** @param {StudioStatus} status */
function showErrors({ starters, load_error, play_error, picture }) {
  part("#starters").hidden = !starters;
  const choices = (starters ?? []).map((starter) => {
    const button = control("", () => act({ do: "start", starter }));
    button.append(el("b", {}, starter), STARTERS[starter] ?? "");
    return button;
  });
  part("#starters div").replaceChildren(...choices);
  const view = picture ? " Until then, this is the last good view." : "";
  if (load_error && !starters) showTrouble("The saved scenario has an error.", `Mend it and save again.${view}`, load_error);
  else if (play_error) showTrouble("A fight ran into an error.", `Change the values or the rules.${view}`, play_error);
  else part("#trouble").hidden = true;
}

/**
 * @param {string} headline
 * @param {string} remedy
 * @param {string | null} [details]
 */
function showTrouble(headline, remedy, details) {
  const place = part("#trouble");
  place.replaceChildren(el("p", {}, el("b", {}, headline), ` ${remedy}`), details ? el("pre", {}, details) : "");
  place.hidden = false;
}

/**
 * @param {StudioDraft} draft
 * @param {string | null} command
 */
function showChanges({ changes, warnings, ranges_note }, command) {
  const rows = changes.map(({ path, value, saved, is_conflict }) => {
    const row = el("li", {}, el("span.path", {}, path));
    const takeBack = () => act({ do: "set", path });
    if (is_conflict) {
      const keep = control(`Keep my ${plain(value)}`, () => act({ do: "set", path, value }));
      row.append(el("p.problem", {}, "It was edited in its file meanwhile. ", keep, control(`Take the file's ${plain(saved)}`, takeBack)));
    } else {
      row.append(`${plain(saved)} → `, el("b", {}, plain(value)), control("↺", takeBack, `Put ${path} back`));
    }
    return row;
  });
  const list = part("#changes", HTMLDetailsElement);
  list.hidden = !changes.length;
  part("#changes summary").textContent = `Unsaved changes (${changes.length})`;
  part("#changes ul").replaceChildren(...rows);
  part("#changes pre").textContent = command;
  if (changes.some((change) => change.is_conflict)) {
    list.open = true;
    part("#changes .problem").scrollIntoView({ block: "nearest" });
  }
  part("#ranges-note").textContent = ranges_note;
  part("#load-warnings").hidden = !warnings.length;
  part("#load-warnings summary").textContent = counted(warnings.length, "warning");
  part("#load-warnings pre").textContent = warnings.join("\n\n");
}

/**
 * The server keeps the unsaved changes, and the browser a copy for when the server has stopped.
 * @param {string} file
 * @param {StudioDraft} draft
 * @param {boolean} isFirst
 */
function keepCopy(file, { changes, can_undo, can_redo }, isFirst) {
  const key = `fightlab studio ${file}`;
  try {
    if (isFirst) earlierChanges = JSON.parse(localStorage.getItem(key) ?? "[]");
    if (can_undo || can_redo || changes.length) earlierChanges = [];
    if (!earlierChanges.length) localStorage.setItem(key, JSON.stringify(changes));
  } catch {
    // A browser may refuse to store anything, and the studio works without the copy.
  }
  part("#earlier").hidden = !earlierChanges.length;
  part("#earlier p").textContent = `The last studio stopped with ${counted(earlierChanges.length, "unsaved change")}.`;
}

part("#restore").onclick = () => act({ do: "restore", changes: earlierChanges });
part("#discard").onclick = () => {
  earlierChanges = [];
  if (current?.draft) keepCopy(current.file, current.draft, false);
};
for (const action of ["undo", "redo", "reset"]) part(`#${action}`).onclick = () => act({ do: action });
part("#tune").onclick = () => act({ do: isTuning() ? "stop_tuning" : "tune" });
part("#fold").onclick = () => {
  const isOpen = !part("#studio-body").classList.toggle("is-folded");
  Object.assign(part("#fold"), { ariaExpanded: String(isOpen), textContent: isOpen ? "Hide sliders" : "Show sliders" });
};

addEventListener("keydown", (event) => {
  if (!(event.ctrlKey || event.metaKey) || event.altKey || document.querySelector("#panel dialog[open]")) return;
  const id = { z: event.shiftKey ? "redo" : "undo", y: "redo", s: "save" }[event.key.toLowerCase()];
  // Text that is being typed has an undo of its own.
  const isTyping = part("#search").matches(":focus") || [...sliderRows.values()].some((row) => row.isTyping);
  if (!id || (isTyping && id !== "save")) return;
  event.preventDefault();
  part(`#${id}`).click();
});

void follow();
