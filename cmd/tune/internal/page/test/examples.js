// Studies that the tests share. None may change them.

/** @import { Row } from "./project.js" */
import { Project, shared } from "./project.js";

/**
 * Gives numbers between 0 and 1 that are the same in every run. It is the generator of Park and Miller.
 * @param {number} [seed]
 */
export function random(seed = 20240229) {
  const modulus = 2 ** 31 - 1;
  let state = seed;
  return () => (state = (state * 48271) % modulus) / modulus;
}

/**
 * A study of imported rows, and its report.
 * @param {string | object} config
 * @param {Row[]} rows
 */
export async function imported(config, rows) {
  const project = new Project(config);
  await project.import(rows);
  return { project, rows, url: await project.report() };
}

const network = `
command: train --lr {lr} --depth {depth} --optimizer {optimizer} --momentum {momentum} --cache {cache}
parameters:
  lr:        {type: float, min: 1e-5, max: 0.1, log: true}
  depth:     {type: int, min: 1, max: 8}
  optimizer: {type: choice, values: [adam, adamw, sgd]}
  momentum:  {type: float, min: 0, max: 1, when: 'optimizer == "sgd"'}
  cache:     {type: int, min: 64MB, max: 4096MB, log: true}
`;

/** @param {number} length */
function networkRows(length) {
  const next = random();
  return Array.from({ length }, (_, i) => {
    const lr = Number((10 ** (-1 - 4 * next())).toPrecision(3));
    const depth = 1 + Math.floor(8 * next());
    const optimizer = ["adam", "adamw", "sgd"][i % 3];
    return {
      lr,
      depth,
      optimizer,
      momentum: optimizer === "sgd" ? Number(next().toFixed(2)) : null,
      cache: `${Math.round(64 * 64 ** next())}MB`,
      loss: 0.1 * (Math.log10(lr) + 3) ** 2 + 0.4 / depth,
      latency: 10 * depth + 5 * next(),
    };
  });
}

/** 30 complete trials that minimize loss, with a parameter of each kind. */
export const plain = shared(() => imported(`${network}minimize: loss`, networkRows(30)));

/** 40 trials that minimize loss and latency. */
export const tradeOff = shared(() => imported(`${network}minimize: [loss, latency]`, networkRows(40)));

/**
 * 31 trials of every standing: 2 has failed, 3 was stopped, 4 is excluded, 5 lies outside the space, and 31 is pending.
 * Those with a depth of 7 or 8 break the constraint on latency.
 */
export const mixed = shared(async () => {
  const project = new Project(`${network}minimize: loss\nconstraints: [latency <= 68]\nseed: 1`);
  const changes = [
    {},
    { state: "failed", loss: null, latency: null },
    { state: "stopped" },
    {},
    { lr: 0.5, latency: 20 },
  ];
  const rows = networkRows(30).map((row, i) => ({ ...row, ...changes[i] }));
  await project.import(rows);
  await project.tune("tell", "4", "--exclude");
  await project.tune("ask");
  return { project, rows, url: await project.report() };
});

/** 8 trials that were run, with learning curves of loss and accuracy. The loss starts at a million. */
export const trained = shared(async () => {
  const project = new Project(`
command: awk -v rate={rate} -f train.awk
parameters:
  rate: {type: int, min: 1, max: 8}
start: [{rate: 1}, {rate: 2}, {rate: 3}, {rate: 4}, {rate: 5}, {rate: 6}, {rate: 7}, {rate: 8}]
minimize: loss
metrics: {accuracy: {}}
trials: 8
`);
  project.write(
    "train.awk",
    `BEGIN {
      print "loss=1000000 accuracy=0"
      for (i = 2; i <= 20; i++) print "loss=" rate / 10 + 2 / i, "accuracy=" 1 - rate / 20 - 1 / i
    }`,
  );
  await project.tune("run");
  return { project, url: await project.report() };
});
