// Puts the views together.

import { adviceView, answerView, sourcesView } from "#answer";
import { analysisView } from "#analysis";
import { element } from "#dom";
import { fileSource, report } from "#file";
import { progressView } from "#progress";
import { mixtureView } from "#mixture";
import { Store } from "#store";
import { tradeoffView } from "#tradeoff";

const store = new Store(fileSource, report.studies, await fileSource.study(report.first));

/** @type {((store: Store) => HTMLElement)[]} */
const views = [
  // header

  answerView,
  adviceView,

  tradeoffView,

  progressView,
  sourcesView,

  mixtureView,
  analysisView,

  // curves, parallel

  // table

  // compare
];

document.body.append(element("main", {}, ...views.map((view) => view(store))));
