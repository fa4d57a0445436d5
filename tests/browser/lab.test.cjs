// The lab's interactive page in a real browser. Run it with `bash .ci/browser`.
const assert = require("node:assert/strict");
const { execFileSync, spawn } = require("node:child_process");
const { once } = require("node:events");
const { createInterface } = require("node:readline");
const { after, before, test } = require("node:test");
const { chromium } = require("playwright-core");

const { CHROMIUM, FILTERLAB } = process.env;
let server, url, browser;

before(async () => {
  server = spawn(FILTERLAB, ["lab", "--serve", "--port", "0"], { stdio: ["ignore", "pipe", "inherit"] });
  [url] = await once(createInterface(server.stdout), "line");
  browser = await chromium.launch({ executablePath: CHROMIUM, args: ["--disable-gpu", "--disable-quic"] });
});

after(async () => {
  server.kill();
  await browser?.close();
});

/** Runs `steps` on a fresh page, which must throw nothing and load nothing from elsewhere. */
function inPage(name, query, steps, options = {}) {
  test(name, async () => {
    const page = await browser.newPage(options);
    const faults = [];
    page.on("pageerror", (error) => faults.push(error.message));
    page.on("dialog", (dialog) => faults.push(dialog.message()) && dialog.dismiss());
    page.on("request", (request) => request.url().startsWith(url) || faults.push(request.url()));
    await page.goto(url + query);
    await steps(page);
    assert.deepEqual(faults, []);
    await page.close();
  });
}

const shows = (page, selector, hasText) => page.locator(selector, { hasText }).first().waitFor();
const inAddress = (page, name) => new URL(page.url()).searchParams.getAll(name);

async function enter(page, selector, text) {
  await page.fill(selector, text);
  await page.press(selector, "Enter");
}

inPage("the page measures what the command line does", "", async (page) => {
  const result = JSON.parse(execFileSync(FILTERLAB, ["lab", "--probes", "200k", "--json"]));
  await shows(page, "#findings", `${result.false_positives.toLocaleString("en")} of 200,000`);
  assert.equal(await page.locator("svg").count(), 4);
  assert.equal(await page.locator("#checks .good").count(), 17);
});

inPage("sliders, boxes and presets change the filter and the address", "?preset=sparse", async (page) => {
  await page.evaluate(() => (window.isSameDocument = true));
  await page.press("#hashes-slider", "End");
  await shows(page, "svg", "20 keys in 1 KiB with k = 20");
  assert.deepEqual(inAddress(page, "hashes"), ["20"]);
  await page.press("#memory-slider", "End");
  await page.press("#keys-slider", "Home");
  await shows(page, "svg", "1 key in 8 MiB with k = 20");
  await enter(page, "#keys", "2k");
  await shows(page, "svg", "2,000 keys in 8 MiB");
  await page.click("text=overfull");
  await shows(page, "#findings", "24.7%");
  assert.equal(await page.inputValue("#memory"), "1 KiB");
  assert.equal(await page.inputValue("#hashes-slider"), "6");
  await page.goBack();
  await shows(page, "svg", "2,000 keys in 8 MiB");
  assert.equal(await page.inputValue("#hashes"), "20");
  assert.ok(await page.evaluate(() => window.isSameDocument));
});

inPage("an inserted key lights up, stays text and survives a reload", "?preset=sparse", async (page) => {
  const key = `</text><img src=x onerror="alert(1)"> & é`;
  await enter(page, "#trace", key);
  await shows(page, "#verdict", "certainly absent");
  const zeros = await page.locator(".bit:not(.set)").count();
  await enter(page, "#insert", key);
  await shows(page, "#verdict", "possibly present");
  assert.equal(await page.locator(".bit.set").count(), 5);
  assert.equal(await page.locator(".bit.new").count(), zeros);
  assert.deepEqual(inAddress(page, "added"), [key]);
  await enter(page, "#hashes", "3");
  await shows(page, "svg", "21 keys in 1 KiB with k = 3");
  await page.reload();
  await shows(page, "#verdict", "indeed inserted");
  assert.equal(await page.textContent("#traced"), key);
  assert.equal(await page.locator("img").count(), 0);
  await page.click("#own >> text=clear");
  await shows(page, "#verdict", "certainly absent");
});

inPage("a false positive can be traced, and a bit moves the zoom", "?memory=16KiB&keys=20k", async (page) => {
  await page.click(".chip >> text=a false positive");
  await shows(page, "#verdict", "a false positive");
  const bit = page.locator(".bit:not(.zoomed)").first();
  const position = Number((await bit.locator("small").textContent()).replace(/\D/g, ""));
  await bit.click();
  await shows(page, "svg", `Zoom on bits ${(position - (position % 8192)).toLocaleString("en")} to`);
});

inPage("a bad value shows its message until it is put right", "?preset=sparse", async (page) => {
  await enter(page, "#keys", "20000");
  await shows(page, "#message", "would answer yes to nearly everything");
  await enter(page, "#keys", "<b>lots");
  await shows(page, "#message", '"<b>lots" is not a whole number');
  assert.equal(await page.locator("#findings.stale .card").count(), 5);
  await enter(page, "#keys", "500");
  await shows(page, "svg", "500 keys in 1 KiB");
  assert.equal(await page.locator("#message p, .stale").count(), 0);
});

inPage("the checks run again on fresh probes", "?preset=overfull", async (page) => {
  const figures = await page.textContent("#checks");
  await page.click("#rerun");
  await shows(page, "#run", "Run 2");
  assert.notEqual(await page.textContent("#checks"), figures);
  await shows(page, "#tally", "17 of 17");
});

inPage("it works on a narrow screen without scripts", "?preset=sparse", async (page) => {
  await enter(page, "#hashes", "4");
  await shows(page, "svg", "k = 4.");
  await enter(page, "#insert", "a".repeat(300));
  await shows(page, "svg", "21 keys");
  assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 380);
}, { javaScriptEnabled: false, viewport: { width: 380, height: 800 } });
