// The report's page, drawn afresh from the reference results.
const assert = require("node:assert/strict");
const { execFileSync } = require("node:child_process");
const { mkdtempSync, rmSync } = require("node:fs");
const { tmpdir } = require("node:os");
const { join } = require("node:path");
const { after, before } = require("node:test");
const { pathToFileURL } = require("node:url");
const { ENGINE, PHONE, fitsItsWidth, goBack, inPage, shows, texts, value } = require("./browser.cjs");

const folder = mkdtempSync(join(tmpdir(), "report-"));
const at = (choice) => () => pathToFileURL(join(folder, "index.html")) + choice;
const ranked = async (page) => [await texts(page, "#winner, #why"), await texts(page, "#ranked tr"), await texts(page, "#compared tr")];
const names = (page) => texts(page, "#ranked td:first-child");

before(() => execFileSync(process.env.FILTERLAB, ["report", join(__dirname, "../../reports/reference/results.json"), "--out", folder]));
after(() => rmSync(folder, { recursive: true }));

inPage("a choice changes the winner and the table, and lives in the address", at(""), async (page) => {
  const usual = await ranked(page);
  assert.ok((await names(page)).includes("ribbon"));
  await page.select("[name=keys]", "1000000");
  await shows(page, "#pair-demand", "1,000,000 keys");
  await page.select("[name=changes]", "deletes");
  await shows(page, "#ruled-out", "ribbon");
  const [chosen, all] = [await ranked(page), await names(page)];
  assert.ok(all.includes("breadcrumb") && !all.includes("ribbon") && chosen[0][0] === `Use ${all[0]}`);
  await page.reload();
  assert.deepEqual([await ranked(page), await value(page, "[name=changes]")], [chosen, "deletes"]);
  await goBack(page);
  await shows(page, "#ranked", "ribbon");
  await goBack(page);
  await shows(page, "#pair-demand", "100,000 keys");
  assert.deepEqual(await ranked(page), usual);
});

inPage("any two contenders compare alike from either side", at("#a=crate-fastbloom&b=split-block"), async (page) => {
  const rows = () => page.$$eval("#compared tr", (all) => all.map((row) => [...row.cells].map((cell) => `${cell.className} ${cell.textContent}`)));
  const first = await rows();
  assert.ok(first.length > 10 && /crate-fastbloom.*split-block/.test(first[0]) && first.some((row) => /best .*\dx \(/.test(row)));
  await page.evaluate(() => (location.hash = "a=split-block&b=crate-fastbloom"));
  await shows(page, "#compared th:nth-child(2)", "split-block");
  assert.deepEqual(await rows(), first.map(([name, a, b, ratio]) => [name, b, a, ratio]));
});

inPage("an address that names nothing shows the default case", at("#keys=7&changes=<b>&a=none"), async (page) => {
  const shown = await ranked(page);
  await page.goto("about:blank");
  await page.goto(at("")());
  assert.deepEqual(await ranked(page), shown);
});

inPage("without scripts the default case stands", at(""), async (page) => {
  const shown = await ranked(page);
  assert.ok(shown[1].length > 10 && (await page.$eval("#case", (form) => form.hidden)));
  await page.setJavaScriptEnabled(true);
  await page.reload();
  assert.deepEqual(await ranked(page), shown);
}, { hasScripts: false });

inPage("the four classic filters are within two screens, and dark in dark mode", at(""), async (page) => {
  assert.ok(await page.$eval(".wide svg", (svg) => svg.getBoundingClientRect().bottom < 2 * innerHeight));
  if (ENGINE === "firefox") return;
  const cards = () => page.$$eval("svg > path:first-of-type", (all) => [...new Set(all.map((card) => getComputedStyle(card).fill))]);
  assert.deepEqual(await cards(), ["rgb(255, 255, 255)"]);
  await page.emulateMediaFeatures([{ name: "prefers-color-scheme", value: "dark" }]);
  assert.deepEqual(await cards(), ["rgb(25, 31, 39)"]);
});

inPage("no chart clips its text in a font that is wider than Helvetica", at(""), async (page) => {
  await page.$$eval("svg", (all) => all.forEach((svg) => svg.setAttribute("font-family", "DejaVu Sans, Verdana, sans-serif")));
  const overruns = await page.$$eval(".wide svg text", (all) =>
    all.map((text) => text.getBoundingClientRect().right - text.ownerSVGElement.getBoundingClientRect().right));
  assert.ok(overruns.length > 1000 && Math.max(...overruns) <= 0, `by ${Math.max(...overruns)} px`);
});

inPage("on a phone the charts are whole, and names stay beside their numbers", at(""), async (page) => {
  assert.ok(await fitsItsWidth(page));
  const [scrolled, left] = await page.$eval(".ranked", (box) => {
    box.scrollLeft = 1000;
    return [box.scrollLeft, box.querySelector("td").getBoundingClientRect().left];
  });
  assert.ok(scrolled > 0 && left >= 0);
}, { viewport: PHONE });
