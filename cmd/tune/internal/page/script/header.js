// Names the study, and offers the others.

/** @import { Store } from "#store" */
import { chooseName, chosenName } from "#address";
import { element, fill, note, Picker } from "#dom";
import { report } from "#file";
import { moment } from "#format";

/** @param {Store} store */
export function headerView(store) {
  const name = element("h1");
  const goal = element("p", { id: "goal" });
  const counts = element("p", { id: "counts" });
  const rules = element("ul", { id: "rules", "aria-label": "Rules" });
  store.follow(["study"], () => {
    const { study } = store;
    document.title = `${study.name} · tune`;
    fill(name, [study.name]);
    fill(goal, [study.goal]);
    fill(counts, [study.counts]);
    const items = study.rules.map((rule) => element("li", {}, "Rule: ", element("code", {}, rule)));
    fill(rules, items);
  });
  return element("header", { id: "header" }, name, goal, counts, rules, studyChoice(store), ...fileNotes());
}

/** @param {Store} store */
function studyChoice(store) {
  const picker = new Picker("Study", () => chooseName(picker.value));
  const missing = element("p", { class: "error" });
  let offered = "";
  function update() {
    const { studies, study } = store;
    const chosen = chosenName() ?? study.name;
    const names = studies.includes(study.name) ? studies : [study.name, ...studies];
    const offer = JSON.stringify([names, chosen, study.name]);
    if (offer === offered) return; // a poll must not disturb a list that the reader has open
    offered = offer;
    picker.offer(names);
    picker.value = names.includes(chosen) ? chosen : study.name;
    missing.hidden = names.includes(chosen);
    fill(missing, missing.hidden ? [] : [`The address names the study “${chosen}”, which is not here.`]);
  }
  store.follow(["study", "studies"], update);
  addEventListener("hashchange", update);
  return element("div", {}, picker.element, missing);
}

function fileNotes() {
  if (!report.made) return [];
  const made = note(`This file was made on ${moment(Date.parse(report.made))}, and does not change.`);
  if (report.leftOut === 0) return [made];
  const others = report.leftOut === 1 ? "1 other study" : `${report.leftOut} other studies`;
  const leftOut = note(`The storage has ${others}. To see and compare them all here, run `);
  leftOut.append(element("code", {}, "tune report --all"), ".");
  return [made, leftOut];
}
