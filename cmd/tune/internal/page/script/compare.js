// Two or more studies side by side.

/** @import { Study } from "#data" */
/** @import { Store } from "#store" */
import { ComparedProgress } from "#compare-progress";
import { ComparedSettings } from "#compare-settings";
import { element, fill, note, Picker, section } from "#dom";
import { messageOf } from "#format";

/** @param {Store} store */
export function compareView(store) {
  return new Comparison(store).element;
}

class Comparison {
  #store;
  #boxes = /** @type {Map<string, HTMLLabelElement>} */ (new Map());
  #picked = /** @type {Set<string>} */ (new Set());
  /** Each picked study, or the reason that it cannot be had. */
  #loaded = /** @type {Map<string, Study | string>} */ (new Map());
  #loading = /** @type {Set<string>} */ (new Set());

  #choices = element("div", { class: "choices", role: "group", "aria-label": "Studies to compare" });
  #notes = element("div");
  #metric = new Picker("Objective", () => this.#draw());
  #progress;
  #settings = new ComparedSettings();
  #results;

  /** @param {Store} store */
  constructor(store) {
    this.#store = store;
    this.#progress = new ComparedProgress(store);
    this.#results = element("div", {}, this.#metric.element, this.#progress.element, this.#settings.element);
    this.element = section("compare", "Compare studies", this.#choices, this.#notes, this.#results);
    this.#picked.add(store.study.name);
    this.#draw();
    // A served page lists the studies at each poll, so the picked ones are asked for as often.
    store.follow(["study", "studies"], () => this.#refresh());
  }

  #refresh() {
    this.#offer();
    for (const name of this.#picked) void this.#load(name);
  }

  /** Boxes come and go one by one, so that the others keep the focus. One that is ticked stays, to be unticked. */
  #offer() {
    const names = new Set([...this.#store.studies, ...this.#picked]);
    this.element.hidden = names.size < 2;
    for (const [name, box] of this.#boxes) {
      if (names.has(name)) continue;
      box.remove();
      this.#boxes.delete(name);
    }
    for (const name of names) {
      if (!this.#boxes.has(name)) this.#addBox(name);
    }
  }

  /** @param {string} name */
  #addBox(name) {
    const input = element("input", { type: "checkbox", value: name });
    input.checked = this.#picked.has(name);
    input.addEventListener("change", () => {
      if (input.checked) this.#picked.add(name);
      else this.#picked.delete(name);
      this.#loaded.delete(name);
      this.#draw();
      this.#refresh();
    });
    const box = element("label", {}, input, name);
    this.#boxes.set(name, box);
    this.#choices.append(box);
  }

  /** @param {string} name */
  async #load(name) {
    if (this.#loading.has(name)) return;
    const { study: shown, source } = this.#store;
    this.#loading.add(name);
    const study = name === shown.name ? shown : await source.study(name).catch(messageOf);
    this.#loading.delete(name);
    if (!this.#picked.has(name) || study === this.#loaded.get(name)) return;
    this.#loaded.set(name, study);
    this.#draw();
  }

  #draw() {
    const studies = [];
    const notes = this.#picked.size < 2 ? [note("Tick two or more studies.")] : [];
    for (const name of this.#picked) {
      const study = this.#loaded.get(name) ?? "It is being read.";
      if (typeof study === "string") notes.push(note(`“${name}” is left out. ${study}`));
      else studies.push(study);
    }
    fill(this.#notes, notes);
    this.#results.hidden = studies.length < 2;
    if (this.#results.hidden) return;

    const shared = sharedObjectives(studies);
    this.#metric.offer(shared);
    const metric = shared.length > 0 ? this.#metric.value : null;
    this.#progress.show(studies, metric);
    this.#settings.show(studies, metric);
  }
}

/** @param {Study[]} studies */
function sharedObjectives(studies) {
  const lists = studies.map((study) => study.objectives.map((objective) => objective.metric));
  return (lists[0] ?? []).filter((metric) => lists.every((list) => list.includes(metric)));
}
