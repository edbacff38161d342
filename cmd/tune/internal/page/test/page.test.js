// What must hold for the page as a whole, whatever views it has.

/** @import { Tab } from "./harness.js" */
import assert from "node:assert/strict";
import { browserTest, examples, Project, shared } from "./harness.js";

/**
 * Opens all that is folded, and brings each view on the screen, as some do no work before that.
 * @param {Tab} tab
 */
async function readAll(tab) {
  await tab.page.evaluate(async () => {
    for (const folded of document.querySelectorAll("details")) folded.open = true;
    for (let top = 0; top < document.documentElement.scrollHeight; top += innerHeight) {
      scrollTo(0, top);
      await new Promise(requestAnimationFrame);
    }
  });
  await tab.painted();
}

/** @param {Tab} tab */
async function assertSound(tab) {
  await readAll(tab);
  assert.doesNotMatch(await tab.text(), /.*(NaN|Infinity|undefined|\bnull\b|\[object).*/);
  assert.equal(await tab.overflow(), 0, "the page scrolls sideways");
}

const parameters = { x: { type: "float", min: 0, max: 20 }, side: { type: "choice", values: ["a", "b"] } };

const largest = [1e308, -1e308, 1.7e308, 0, 1, 2, 3, 4, 5, 6, 7, 8];

/** @type {{title: string, results: (number | "failed")[], minimize?: string[]}[]} */
const awkwardStudies = [
  { title: "one result", results: [1] },
  { title: "two results", results: [1, 2] },
  { title: "equal results", results: largest.map(() => 0) },
  { title: "only failures", results: ["failed", "failed", "failed"] },
  { title: "the largest numbers", results: largest },
  { title: "the smallest numbers", results: [5e-324, 1e-323, 1e-310, 1e-300] },
  { title: "results that differ in the last digit", results: [1, 1 + 2 ** -52, 1 + 2 ** -51] },
  { title: "a front of one", results: [1], minimize: ["loss", "time"] },
  { title: "a front of the largest numbers", results: largest, minimize: ["loss", "time"] },
];

for (const { title, results, minimize = ["loss"] } of awkwardStudies) {
  const rows = results.map((loss, x) => ({ x, side: x % 2 ? "b" : "a", loss, time: results.at(-1 - x) }));
  const study = shared(() => examples.imported({ parameters, minimize }, rows));
  browserTest(`the page is sound with ${title}`, async (open) => {
    const tab = await open((await study()).url, { narrow: true });
    await tab.click("#trials > .scroll tbody td");
    assert.match(await tab.text("#trial-title"), /^Trial \d+$/);
    await assertSound(tab);
  });
}

browserTest("the page is sound without a trial, and before the first result", async (open) => {
  const { project, url } = await examples.imported({ parameters, minimize: "loss" }, [
    { x: 1, side: "a", loss: "pending" },
  ]);
  const empty = await open(url, { narrow: true });
  await assertSound(empty);
  assert.match(await empty.text(), /0 trials/);

  await project.tune("ask");
  const waiting = await open(await project.report(), { narrow: true });
  await assertSound(waiting);
  assert.match(await waiting.text("#parallel .legend"), /no result yet/);
});

/**
 * Each would end its script or its attribute, and leave an element behind.
 * @param {string} word
 */
const markup = (word) => `</script>"><ins>${word}&amp;</ins><!--`;

const marked = shared(async () => {
  const [loss, time] = [markup("loss"), markup("time")];
  const project = new Project({
    name: markup("study"),
    command: ["sh", "trial.sh", "{constructor}", markup("argument"), "{args}"],
    parameters: {
      constructor: { type: "int", min: 1, max: 100 },
      ["__proto__"]: { type: "choice", values: [markup("one"), markup("two")] },
      [markup("parameter")]: { type: "float", min: 0, max: 1 },
    },
    minimize: [loss, time],
    metrics: { [loss]: { regex: "loss (\\d+)" }, [time]: { regex: "time (\\d+)" } },
    start: [{ constructor: 100 }],
    trials: 12,
    seed: 1,
  });
  project.write(
    "trial.sh",
    `echo loss 200; echo loss $1; echo time $((100 - $1)); echo '${markup("log")}' >&2; test $1 != 100`,
  );
  await project.tune("run");
  return project.report("--logs");
});

browserTest("markup in any name, value or log stays text", async (open) => {
  const tab = await open(await marked(), { narrow: true });
  await assertSound(tab);
  await tab.clickDot("#progress", 1);
  await assertSound(tab);
  const text = await tab.text();
  for (const word of ["study", "loss", "time", "parameter", "one", "two", "argument", "log"]) {
    assert.ok(text.includes(markup(word)), word);
  }
  assert.equal(await tab.page.title(), `${markup("study")} · tune`);
  assert.deepEqual(await tab.texts("ins"), []);
});

/**
 * Runs in the page. It lists the texts whose contrast is below the 4.5 that WCAG asks for.
 * @returns {string[]}
 */
function faintTexts() {
  const channels = (/** @type {string} */ colour) => colour.match(/[\d.]+/g)?.map(Number) ?? [];
  const luminance = (/** @type {string} */ colour) => {
    const [red = 0, green = 0, blue = 0] = channels(colour).map((value) => ((value / 255 + 0.055) / 1.055) ** 2.4);
    return 0.2126 * red + 0.7152 * green + 0.0722 * blue + 0.05;
  };
  /** @type {(element: Element) => string} */
  const backdrop = (element) => {
    const colour = getComputedStyle(element).backgroundColor;
    return colour.startsWith("rgb(") || !element.parentElement ? colour : backdrop(element.parentElement);
  };
  const leaves = [...document.querySelectorAll("body *")].filter((one) => one.childElementCount === 0);
  return leaves.flatMap((one) => {
    const ratio = luminance(getComputedStyle(one).color) / luminance(backdrop(one));
    return one.checkVisibility() && one.textContent && Math.max(ratio, 1 / ratio) < 4.5 ? one.textContent : [];
  });
}

browserTest("light and dark mode each have their own colours, and all text can be read", async (open) => {
  const looks = [];
  for (const dark of [false, true]) {
    const tab = await open((await examples.mixed()).url, { dark });
    const chart = await tab.picture("#parallel canvas");
    looks.push({ chart, page: await tab.page.evaluate(() => getComputedStyle(document.body).backgroundColor) });
    await tab.clickDot("#progress", 1);
    await assertSound(tab);
    assert.deepEqual(await tab.page.evaluate(faintTexts), []);
  }
  assert.notEqual(looks[0]?.page, looks[1]?.page);
  assert.ok(looks[0]?.chart !== looks[1]?.chart);
});

for (const name of /** @type {const} */ (["mixed", "tradeOff", "trained"])) {
  browserTest(`the ${name} example fits 390 px, and Tab reaches each of its controls`, async (open) => {
    const tab = await open((await examples[name]()).url, { narrow: true });
    await assertSound(tab);
    // Those with a tabindex of -1 are reached by arrow keys, from one of their group.
    const controls = await tab.page.evaluateHandle(() => {
      const all = document.querySelectorAll("a, button, input, select, summary, [role=application], [tabindex]");
      const waiting = new Set(
        [...all].filter((one) => one.checkVisibility() && !one.matches('[tabindex="-1"], :disabled')),
      );
      addEventListener("focusin", () => {
        const focused = document.activeElement;
        if (focused && getComputedStyle(focused).outlineStyle !== "none") waiting.delete(focused);
      });
      return waiting;
    });
    const left = () => controls.evaluate((waiting) => [...waiting].map((one) => one.ariaLabel ?? one.textContent));
    const total = (await left()).length;
    assert.ok(total > 5);
    for (let i = 0; i < 2 * total && (await left()).length > 0; i++) await tab.page.keyboard.press("Tab");
    assert.deepEqual(await left(), []);
  });
}
