// Puts the views together.

/** @import { Store } from "#store" */
import { adviceView, answerView, sourcesView } from "#answer";
import { analysisView } from "#analysis";
import { compareView } from "#compare";
import { curvesView } from "#curves";
import { element } from "#dom";
import { fileStore, report } from "#file";
import { headerView } from "#header";
import { servedStore } from "#live";
import { parallelView } from "#parallel";
import { progressView } from "#progress";
import { mixtureView } from "#mixture";
import { panelView } from "#panel";
import { selectionView } from "#selection";
import { tableView } from "#table";
import { tradeoffView } from "#tradeoff";

const store = await (report.served ? servedStore(report) : fileStore());

/** @type {((store: Store) => HTMLElement)[]} */
const views = [
  headerView,

  answerView,
  adviceView,

  tradeoffView,

  progressView,
  sourcesView,

  mixtureView,
  analysisView,

  curvesView,
  parallelView,

  tableView,
  selectionView,
  panelView,

  compareView,
];

document.body.append(element("main", {}, ...views.map((view) => view(store))));
