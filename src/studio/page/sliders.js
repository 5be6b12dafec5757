// The list of sliders, and sending their moves.

/**
 * @typedef {object} SliderData
 * @property {string} name
 * @property {"value" | "scale" | "offset"} kind
 * @property {number} value
 * @property {number} saved
 * @property {number} min
 * @property {number} max
 * @property {number} step
 * @property {[number, number] | null} safe
 * @property {number} values
 * @property {boolean} is_formula
 */

/** During a drag, a move waits this many milliseconds for the picture of the last one, which it would cancel. */
const LONGEST_PAUSE = 400;

/** @type {Map<string, SliderRow>} */
let sliderRows = new Map();
let isListDue = false;

/** It hears the revision of each picture that is drawn. @type {(revision: number) => void} */
let onPicture = () => {};

class SliderRow {
  range = /** @type {HTMLInputElement} */ (el("input", { type: "range" }));
  box = /** @type {HTMLInputElement} */ (el("input", { type: "number", step: "any" }));
  track = /** @type {HTMLElement} */ (el("div.rail", {}, el("i.safe"), el("i.saved"), this.range));
  hint = el("p.hint");
  problem = el("p.problem", { role: "alert" });
  drag = Date.now();
  isTyping = false;
  /** @type {{ value: number, drag: number } | null} */
  unsent = null;

  /** @param {string} name */
  constructor(name) {
    const { range, box } = this;
    this.name = range.ariaLabel = box.ariaLabel = name;
    const field = name.lastIndexOf(".") + 1;
    const label = el("span.path", {}, name.slice(0, field), el("wbr"), el("b", {}, name.slice(field)));
    this.back = control("↺", () => (range.focus(), act({ do: "reset", name })), `Put ${name} back`);
    this.element = el("div.slider", {}, label, this.back, box, this.track, this.hint, this.problem);
    range.oninput = () => this.move(Number((box.value = range.value)));
    range.onchange = () => this.drag++;
    box.oninput = () => (this.isTyping = true);
    box.onblur = () => (this.isTyping = false);
    box.onchange = () => {
      this.isTyping = false;
      if (Number.isFinite(box.valueAsNumber)) this.move(box.valueAsNumber);
      else listSliders();
      this.drag++;
    };
  }

  /** @param {number} value */
  move(value) {
    const isQueued = this.unsent !== null;
    this.unsent = { value, drag: this.drag };
    if (!isQueued) enqueue(() => this.send());
  }

  async send() {
    const move = { do: "move", name: this.name, ...this.unsent };
    this.unsent = null;
    try {
      const { revision } = await post("act", move);
      if (drawnRevision() >= revision) return;
      await new Promise((goOn) => {
        onPicture = (drawn) => drawn >= revision && goOn(null);
        setTimeout(goOn, LONGEST_PAUSE);
      });
    } catch (error) {
      this.problem.textContent = reasonOf(error);
      listSliders();
    }
  }

  /** @param {SliderData} data */
  show({ kind, value, saved, min, max, step, safe, values, is_formula }) {
    if (!this.unsent && !this.range.matches(":active")) {
      Object.assign(this.range, { min, max, step, value });
      if (!this.isTyping) this.box.value = plain(value);
    }
    const [low, high] = [Number(this.range.min), Number(this.range.max)];
    for (const [name, at] of Object.entries({ saved, from: safe?.[0] ?? low, to: safe?.[1] ?? low })) {
      this.track.style.setProperty(`--${name}`, String(Math.min(Math.max((at - low) / (high - low) || 0, 0), 1)));
    }
    this.track.classList.toggle("has-safe", safe !== null);
    this.element.classList.toggle("is-moved", value !== saved);
    this.back.disabled = value === saved;
    const moves = { value: "moves", scale: "multiplies", offset: "adds to" }[kind];
    const hints = [
      value !== saved && `saved ${plain(saved)}`,
      safe && `safe from ${plain(safe[0])} to ${plain(safe[1])}`,
      (values > 1 || kind !== "value") && `${moves} ${counted(values, "value")}`,
      is_formula && "a number here replaces its formula",
    ];
    this.hint.textContent = this.range.ariaDescription = hints.filter(Boolean).join(" · ");
  }
}

/** Asks for the sliders that the search finds, as they now stand. */
function listSliders() {
  if (isListDue) return;
  isListDue = true;
  enqueue(async () => {
    isListDue = false;
    const words = part("#search", HTMLInputElement).value.trim();
    /** @type {{ sliders: SliderData[], more: number } | null} */
    const list = await post("act", { do: "search", words });
    if (!list) return;
    const [old, place] = [sliderRows, part("#sliders")];
    sliderRows = new Map(list.sliders.map(({ name }) => [name, old.get(name) ?? new SliderRow(name)]));
    old.forEach((row, name) => sliderRows.has(name) || row.element.remove());
    // A row that is in its place stays there, and so keeps the pointer and the focus.
    [...sliderRows.values()].forEach((row, at) => {
      row.show(list.sliders[at]);
      if (place.children[at] !== row.element) place.insertBefore(row.element, place.children[at] ?? null);
    });
    const none = words ? "No value has such a name. An item's formula has no slider: move its variables." : "Search for a stat, a constant, a variable or an item to get its slider.";
    const more = list.more > 0 ? `${counted(list.more, "more value")} can be found by search.` : "";
    part("#sliders-note").textContent = sliderRows.size ? more : none;
  });
}

part("#search").oninput = listSliders;
