// The lab's interactive page, both as one file and from `lab --serve`.
const assert = require("node:assert/strict");
const { execFileSync, spawn } = require("node:child_process");
const { once } = require("node:events");
const { createInterface } = require("node:readline");
const { pathToFileURL } = require("node:url");
const { PHONE, eventually, fitsItsWidth, goBack, inPage, shows, texts, value } = require("./browser.cjs");

const { FILTERLAB, LAB_PAGE } = process.env;
const SLOW = "?memory=8MiB&hashes=20&keys=500k";
let server;

const served = (query) => async (context) => {
  const own = (server = spawn(FILTERLAB, ["lab", "--serve", "--port", "0"], { stdio: ["ignore", "pipe", "ignore"] }));
  context.after(() => own.kill());
  return (await once(createInterface(own.stdout), "line"))[0] + query;
};

function inBoth(name, query, steps, options) {
  const whenReady = async (page) => (await settled(page), steps(page));
  inPage(`file: ${name}`, () => pathToFileURL(LAB_PAGE) + query, whenReady, options);
  inPage(`served: ${name}`, served(query), whenReady, options);
}

const settled = (page) => eventually(() => page.$eval("#lab", (lab) => lab.ariaBusy === "true"), (isBusy) => isBusy === false);
const inAddress = (page, name) => page.evaluate((name) => new URLSearchParams(location.search).getAll(name), name);
const count = async (page, selector) => (await texts(page, selector)).length;
const focused = (page) => page.evaluate(() => document.activeElement.value);

async function type(page, selector, text) {
  await page.$eval(selector, (input) => (input.focus(), input.select()));
  await page.keyboard.type(text);
}

async function press(page, selector, key) {
  await page.focus(selector);
  await page.keyboard.press(key);
}

async function enter(page, selector, text) {
  await type(page, selector, text);
  await page.keyboard.press("Enter");
}

/** In the middle of the screen, so that the dials do not cover it. */
async function click(page, selector, options) {
  await page.$eval(selector, (element) => element.scrollIntoView({ block: "center" }));
  await page.click(selector, options);
}

inBoth("the page measures what the command line does", "?seed=5", async (page) => {
  const result = JSON.parse(execFileSync(FILTERLAB, ["lab", "--probes", "200k", "--seed", "5", "--json"]));
  await shows(page, "#findings", `${result.false_positives.toLocaleString("en")} of 200,000`);
  assert.deepEqual([await count(page, ".wide svg"), await count(page, "#checks .good")], [4, 17]);
});

inBoth("sliders, boxes and presets change the filter and the address", "?preset=sparse", async (page) => {
  await page.evaluate(() => (window.isSameDocument = true));
  await press(page, "#hashes-slider", "End");
  await shows(page, "svg", "20 keys in 1 KiB with k = 20");
  assert.deepEqual(await inAddress(page, "hashes"), ["20"]);
  await press(page, "#memory-slider", "End");
  await press(page, "#keys-slider", "Home");
  await shows(page, "svg", "1 key in 8 MiB with k = 20");
  await enter(page, "#keys", "2,000");
  await shows(page, "svg", "2,000 keys in 8 MiB");
  await click(page, "[value=overfull]");
  await shows(page, "#findings", "24.7%");
  assert.deepEqual([await value(page, "#memory"), await value(page, "#hashes-slider")], ["1 KiB", "6"]);
  await goBack(page);
  await shows(page, "svg", "2,000 keys in 8 MiB");
  assert.equal(await value(page, "#hashes"), "20");
  assert.ok(await page.evaluate(() => window.isSameDocument));
});

inBoth("a shortcut acts on a value that was only typed, and keeps the focus", "", async (page) => {
  await type(page, "#keys", "300000");
  await click(page, "[value='0.1%']", { delay: 300 });
  await shows(page, "svg", "300,000 keys in 527 KiB");
  assert.deepEqual([await focused(page), await texts(page, "[name=fpr][aria-current]")], ["0.1%", ["for 0.1%"]]);
});

inBoth("a key that is inserted and queried at once is found, however long the work", SLOW, async (page) => {
  await page.evaluate(() => {
    for (const id of ["insert", "trace"]) {
      const box = document.getElementById(id);
      box.value = "cat";
      box.nextSibling.click();
    }
  });
  await shows(page, "#traced", "cat");
  await settled(page);
  assert.match(String(await texts(page, "#verdict")), /possibly present.*indeed inserted/);
  assert.deepEqual(await inAddress(page, "added"), ["cat"]);
});

inBoth("the controls work during long work", "?preset=sparse", async (page) => {
  await page.evaluate((slow) => {
    for (const [id, text] of new URLSearchParams(slow)) {
      const box = Object.assign(document.getElementById(id), { value: text });
      box.dispatchEvent(new Event("input", { bubbles: true }));
    }
    document.getElementById("enter").click();
  }, SLOW + "&probes=5M");
  await enter(page, "#probes", "1k");
  await click(page, "[value=overfull]");
  await shows(page, "#findings", "24.7%");
  await shows(page, "#findings", "of 1,000 absent");
});

inBoth("Back returns to a bookmark after a slider has moved", "?memory=2KiB&hashes=5&keys=30", async (page) => {
  await press(page, "#hashes-slider", "ArrowRight");
  await page.keyboard.press("ArrowRight");
  await shows(page, "svg", "30 keys in 2 KiB with k = 7");
  assert.equal(await page.$eval("#hashes-slider", (slider) => slider.getAttribute("aria-valuetext")), "7");
  await goBack(page);
  await shows(page, "svg", "30 keys in 2 KiB with k = 5");
  assert.equal(await page.$eval("#memory-slider", (slider) => slider.getAttribute("aria-valuetext").replace(" ", "")), "2KiB");
});

inBoth("an inserted key lights up, stays text and survives a reload", "?preset=sparse", async (page) => {
  const key = `</text><img src=x onerror="alert(1)"> & é`;
  await enter(page, "#trace", key);
  await shows(page, "#verdict", "certainly absent");
  const zeros = await count(page, ".bit:not(.set)");
  await enter(page, "#insert", key);
  await shows(page, "#verdict", "possibly present");
  assert.deepEqual([await count(page, ".bit.set"), await count(page, ".bit.new")], [5, zeros]);
  assert.deepEqual(await inAddress(page, "added"), [key]);
  await enter(page, "#hashes", "3");
  await shows(page, "svg", "21 keys in 1 KiB with k = 3");
  await page.reload();
  await shows(page, "svg", "21 keys in 1 KiB with k = 3");
  assert.deepEqual([await texts(page, "#traced"), await count(page, "img")], [[key], 0]);
  await click(page, "[name=clear]");
  await shows(page, "#verdict", "certainly absent");
});

inBoth("a false positive can be traced, and a click moves the zoom", "?memory=16KiB&keys=20k", async (page) => {
  await click(page, "[value=false-positive]");
  await shows(page, "#verdict", "a false positive");
  const position = await value(page, ".bit:not(.zoomed)");
  await click(page, ".bit:not(.zoomed)");
  await shows(page, "svg", `Zoom on bits ${(position - (position % 8192)).toLocaleString("en")} to`);
  const { width, height } = await page.$eval(".wide [data-cell]", (grid) => grid.getBoundingClientRect().toJSON());
  for (const [x, y, span] of [[3, 3, "0 to 8,191"], [width - 3, height - 3, "122,880 to 131,071"]]) {
    await click(page, ".wide [data-cell]", { offset: { x, y } });
    await shows(page, "svg", `Zoom on bits ${span}`);
  }
});

inBoth("a bad value shows its range and an example until it is put right", "?preset=sparse", async (page) => {
  await enter(page, "#keys", "20000");
  await shows(page, "#message", "would answer yes to nearly everything");
  await enter(page, "#keys", "500");
  await enter(page, "#hashes", "<b>abc");
  await shows(page, "#message", 'Hashes: "<b>abc" is not a whole number from 1 to 64; write it like 7.');
  assert.equal(await count(page, "#findings.stale .card"), 5);
  await enter(page, "#hashes", "7");
  await shows(page, "svg", "500 keys in 1 KiB with k = 7");
  assert.equal(await count(page, "#message p, .stale"), 0);
});

inBoth("the checks run again on fresh probes", "?preset=overfull", async (page) => {
  const figures = await texts(page, "#checks");
  await click(page, "#rerun");
  await shows(page, "#run", "Run 2");
  assert.notDeepEqual(await texts(page, "#checks"), figures);
  assert.deepEqual([await texts(page, "#tally"), await focused(page)], [["17 of 17 self-checks pass."], "next"]);
});

inBoth("on a phone the charts are whole and an error is in view", "?preset=sparse", async (page) => {
  assert.ok(await fitsItsWidth(page));
  await enter(page, "#insert", "a".repeat(501));
  await shows(page, "#message", "500 bytes");
  const { top, bottom } = await page.$eval("#message p", (note) => note.getBoundingClientRect().toJSON());
  assert.ok(top >= 0 && bottom <= PHONE.height && (await page.evaluate(() => scrollY)) > 0);
}, { viewport: PHONE });

inPage("served: figures are marked as stale once the server has stopped", served("?preset=sparse"), async (page) => {
  server.kill();
  await once(server, "exit");
  await press(page, "#hashes-slider", "End");
  await shows(page, "#message", "does not answer");
  assert.equal(await count(page, ".result.stale"), 2);
});

inPage("served: it works without scripts", served("?preset=sparse"), async (page) => {
  await enter(page, "#hashes", "4");
  await shows(page, "svg", "k = 4.");
  await enter(page, "#insert", "a".repeat(300));
  await shows(page, "svg", "21 keys");
  await type(page, "#keys", "99");
  await click(page, "[value='1%']");
  await shows(page, "svg", "100 keys in 1,024 bits");
  assert.ok(await fitsItsWidth(page));
}, { hasScripts: false, viewport: PHONE });
