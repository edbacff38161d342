// What a model shows of each objective and each constrained metric.

/** @import { Store } from "#store" */
import { button, element, fill, note, Picker, section } from "#dom";
import { Effects } from "#effects";
import { HeatMap } from "#heatmap";
import { Importances } from "#importances";
import { analysisOf } from "#study";
import { Trust } from "#trust";

/** @param {Store} store */
export function analysisView(store) {
  const picker = new Picker("Metric", update);
  const openAnchor = button("", () => store.open(analysisOf(store.study, picker.value)?.anchor ?? null));
  const notes = element("div", { class: "notes" });
  const importances = new Importances();
  const effects = new Effects(store);
  const heatMap = new HeatMap(store);
  const trust = new Trust(store);
  const view = section(
    "analysis",
    "What the model shows",
    element("div", { class: "controls" }, picker.element, openAnchor),
    notes,
    importances.element,
    effects.element,
    element("div", { class: "tiles" }, heatMap.element, trust.element),
  );

  function update() {
    picker.offer(store.study.analyses.map(({ metric }) => metric));
    const analysis = analysisOf(store.study, picker.value);
    view.hidden = !analysis;
    if (!analysis) return;
    openAnchor.hidden = analysis.effects.length === 0;
    fill(openAnchor, [`Open trial ${(analysis.anchor ?? 0) + 1}`]);
    fill(notes, analysis.notes.map(note));
    for (const part of [importances, effects, heatMap, trust]) part.show(analysis);
  }

  store.follow(["study"], update);
  return view;
}
