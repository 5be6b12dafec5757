// The link to the server, and what the studio's other scripts share.

/**
 * @typedef {{ path: string, value: number, over: number | null, saved: number, is_conflict: boolean }} UnsavedChange
 * @typedef {{ text: string, is_warning: boolean, details?: string | null }} StudioNotice
 * @typedef {object} StudioDraft
 * @property {UnsavedChange[]} changes
 * @property {boolean} can_undo
 * @property {boolean} can_redo
 * @property {string | null} ranges_note
 * @property {number} safe_ranges
 * @property {string[]} warnings
 * @typedef {object} StudioStatus
 * @property {number} version
 * @property {number} revision
 * @property {string} file
 * @property {string[] | null} starters
 * @property {string | null} load_error
 * @property {string | null} play_error
 * @property {StudioNotice | null} notice
 * @property {StudioDraft | null} draft
 * @property {string | null} command
 * @property {{ number: number, revision: number, rough_fights: number | null } | null} picture
 * @property {number | null} tuning_fights
 * @property {boolean} has_stopped
 */

/** The server understood the request, and this is why it did not carry it out. */
class Refusal extends Error {}

/**
 * @param {string} route
 * @param {object} body
 * @param {AbortSignal} [signal]
 * @returns {Promise<any>} JSON, or a `Blob` for a file.
 */
async function post(route, body, signal) {
  const headers = { "content-type": "application/json" };
  const response = await fetch(route + location.search, { method: "POST", headers, body: JSON.stringify(body), signal });
  if (!response.ok) throw new Error(await response.text());
  if (response.headers.get("content-type") !== "application/json") return response.blob();
  const answer = await response.json();
  if (answer?.error) throw new Refusal(answer.error);
  return answer;
}

let lastTask = Promise.resolve();

/**
 * Does one task at a time, so that the server hears of changes in the order in which they were made.
 * @param {() => Promise<unknown>} task
 */
function enqueue(task) {
  lastTask = lastTask.then(task).then(() => {}, showFailure);
}

/** @param {unknown} error */
function reasonOf(error) {
  const text = error instanceof Refusal ? error.message : "the studio did not answer";
  // An error without a place in a file needs none of the terminal's margin.
  return text.replace(/\n \|\n = help: /, "\n").replace(/^(?=[a-z]+ )./gm, (letter) => letter.toUpperCase());
}

/** @param {unknown} error */
function showFailure(error) {
  showNotice({ text: reasonOf(error), is_warning: true });
}

/** @param {StudioNotice | null} notice */
function showNotice(notice) {
  const place = part("#notice");
  place.replaceChildren();
  if (!notice) return;
  const close = control("×", () => showNotice(null), "Dismiss");
  const note = el("div.message", { class: notice.is_warning && "warning" }, close, el("p", {}, notice.text));
  part("#account pre").textContent = notice.details ?? "";
  if (notice.details) note.append(control("Details", () => part("#account", HTMLDialogElement).showModal()));
  place.append(note);
  if (part("#studio-body", HTMLElement).classList.contains("is-folded")) part("#fold").click();
  note.scrollIntoView({ block: "nearest" });
}

/**
 * @template {HTMLElement} [T=HTMLButtonElement]
 * @param {string} selector
 * @param {new () => T} [_type]
 * @returns {T}
 */
function part(selector, _type) {
  return /** @type {T} */ (document.querySelector(selector));
}

/**
 * @param {string} text
 * @param {() => void} onclick
 * @param {string} [label] It says what a button that is only a sign does.
 */
function control(text, onclick, label) {
  const button = el("button", { class: label && "sign", title: label, "aria-label": label, onclick }, text);
  return /** @type {HTMLButtonElement} */ (button);
}

/**
 * A formula's value may have sixteen digits, which nobody reads.
 * @param {number} value
 */
function plain(value) {
  return String(Number.isInteger(value) ? value : Number(value.toPrecision(8)));
}
