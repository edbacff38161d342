// Puts the views together.

import { element } from "#dom";
import { fileSource, report } from "#file";
import { Store } from "#store";

const store = new Store(fileSource, report.studies, await fileSource.study(report.first));

/** @type {((store: Store) => HTMLElement)[]} */
const views = [
  // header

  // answer, advice

  // trade-off

  // progress

  // analysis

  // curves, parallel

  // table

  // compare
];

document.body.append(element("main", {}, ...views.map((view) => view(store))));
