// What Go gives the page. Values are exact, and nothing is left out unless a note says so.
// A "row" indexes a study's trials: it is the trial's number less one. No list is ever null.

/** The block "report", and what tune serve answers for "studies". A served page's own block lists no studies. */
export interface Report {
  /** It comes from tune serve, which has the studies and the trials. Otherwise they are further blocks. */
  served: boolean;
  /** The studies that the page can reach. In a file, the one at index i is the block "study-i". */
  studies: string[];
  /** The one to show first. */
  first: string;
  /** How many further studies the storage has, which the file leaves out. */
  leftOut: number;
  /** When a file was made, as in RFC 3339. */
  made?: string;
  /** The version of the tune that serves the page. */
  version?: string;
}

export interface Study {
  name: string;
  /** The objectives and constraints, and the counts of the trials, in the words of tune status. */
  goal: string;
  counts: string;
  objectives: Objective[];
  constraints: Constraint[];
  rules: string[];
  /** Those of tune trials, in its order. */
  columns: Column[];
  /** One for each row. */
  standings: Standing[];
  /** The row of the defaults. */
  baseline: number | null;
  answer: Answer;
  advice: string[];
  /** Null unless the study has a cost. */
  cost: Cost | null;
  sources: SourceHelp[];
  /** The first trial after a sudden drift, or 0 for a gradual one. The advice has the words. */
  drift: { trial: number } | null;
  /** One for each objective, and then for each further metric that has a constraint. */
  analyses: Analysis[];
  curves: Curves[];
}

export interface Objective {
  metric: string;
  direction: "minimize" | "maximize" | "match";
  /** The value to match. */
  match: number | null;
  /** The value at which the campaign stops. A match stops once it is as near as that value is. */
  target: number | null;
  /** The rows that were the best measured so far, among those that may be recommended. None under a context. */
  records: number[];
}

export interface Constraint {
  metric: string;
  atLeast: boolean;
  bound: number;
  text: string;
}

/**
 * How a trial counts. Only "complete" ones keep the constraints, lie in today's space and are not excluded.
 * "pending" stands for running and interrupted ones too; the column "state" tells them apart.
 */
export type Standing = "complete" | "infeasible" | "outside" | "excluded" | "stopped" | "failed" | "pending";

export interface Column {
  name: string;
  role: "trial" | "parameter" | "metric" | "other";
  /** A label is text, even if it looks like a number. */
  kind: "number" | "label";
  /** For each row, the value as tune trials writes it. A number's text is exact. */
  texts: (string | null)[];
  /** For a size or a duration: how many bytes or seconds each unit has, and each row's value in those. */
  units: Record<string, number> | null;
  amounts: (number | null)[] | null;
  /** Null but for today's parameters. */
  parameter: Parameter | null;
}

export interface Parameter {
  /** The range, in bytes or seconds if it has a unit. Null for a choice. */
  low: number | null;
  high: number | null;
  log: boolean;
  /** The unit that its values are written in, or "". */
  unit: string;
  /** The texts of a choice's or a bool's values, in their order. None for a range. */
  levels: string[];
  /** The levels are labels whose order has a meaning, as small, medium and large have. */
  ordered: boolean;
  default: string | null;
  context: boolean;
  /** A linear equality reads it, as it does the shares of a mixture. */
  tied: boolean;
}

/** What tune best says, in its words. */
export interface Answer {
  heading: string;
  /** The recommended row or, with several objectives, the whole front. Unless feasible, only the nearest. */
  rows: number[];
  feasible: boolean;
  /** The model's estimate of the objective at the recommended row, under noise. */
  estimate: Estimate | null;
  /** The verdict, and each further sentence. */
  notes: string[];
  /** The first row is the header. */
  workloads: string[][];
  /** What each confirmation has shown. */
  confirmations: { row: number; text: string }[];
  /** What tune simplify has found. The first row of its changes is the header. */
  simplest: { row: number; notes: string[]; changes: string[][]; command: string } | null;
  /** With context parameters there are no rows, but predictions for some contexts that the trials have had. */
  inContexts: BestInContext[];
}

export interface BestInContext {
  /** As it is typed after tune best, such as "humidity=40". */
  context: string;
  feasible: boolean;
  /** More than one with several objectives. */
  settings: { values: [name: string, text: string][]; estimates: Record<string, Estimate>; command: string }[];
}

export interface Estimate {
  value: number;
  low: number;
  high: number;
}

export interface Cost {
  metric: string;
  /** What each row has cost, or 0. */
  each: number[];
  spent: number;
  /** The rows that were cut off, as they could no longer win. */
  cutOff: number[];
}

export interface SourceHelp {
  name: string;
  results: number;
  agreement: number | null;
  weight: number;
  text: string;
}

/** What a model of one metric shows. Its lists are empty while there are too few results, and the notes say so. */
export interface Analysis {
  metric: string;
  notes: string[];
  /** The row whose setting the effects and the contour vary. */
  anchor: number | null;
  importances: { param: string; main: number; total: number }[];
  effects: Effect[];
  contour: Contour | null;
  checks: { row: number; measured: number; predicted: Estimate }[];
  agreement: number;
  /** What the checks show, in words. */
  trust: string;
  noise: number;
}

export interface Effect extends Sweep {
  /** The row that it varies: that of the analysis, unless the parameter is inactive there. */
  anchor: number;
  /** Null where a rule forbids the value. */
  estimates: (Estimate | null)[];
}

export interface Contour {
  sweeps: [Sweep, Sweep];
  /** Indexed by the first sweep and then the second, and null where the rules allow no setting. */
  values: (number | null)[][];
}

export interface Sweep {
  param: string;
  texts: string[];
  /** Null for labels. */
  numbers: number[] | null;
}

export interface Curves {
  metric: string;
  /** The title of the steps. */
  axis: string;
  curves: { row: number; steps: number[]; values: number[] }[];
  /** What is left out here. A trial that is opened has its whole curves. */
  note: string;
}

/**
 * What is shown of a trial besides its columns. In a file, the block "trials-i" lists them for the study i, and is
 * compressed if it is large.
 */
export interface TrialDetail {
  /** It is fit to paste, and "" if the study has no program. */
  command: string;
  /** What the command also needs, why the trial lies outside the space, what was corrected, and so on. */
  notes: string[];
  /** Its origin, seed and times. */
  facts: [name: string, text: string][];
  curves: { metric: string; steps: number[]; values: number[] }[];
  /** The end of its output, or null with the reason in logNote. */
  log: string | null;
  logNote: string;
}
