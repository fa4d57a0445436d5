// Drives the browser that ENGINE names, chrome or firefox. Run the tests with `bash .ci/browser`.
const assert = require("node:assert/strict");
const { after, before, test } = require("node:test");
const puppeteer = require("puppeteer-core");

const { CHROMIUM, FIREFOX, ENGINE } = process.env;
const PHONE = { width: 390, height: 700 };
let browser;

before(async () => {
  const asRoot = process.getuid?.() === 0 ? ["--no-sandbox"] : [];
  const own = ENGINE === "chrome"
    ? { executablePath: CHROMIUM, args: ["--disable-gpu", "--disable-quic", "--disable-component-update", ...asRoot] }
    : { executablePath: FIREFOX };
  browser = await puppeteer.launch({ browser: ENGINE, ...own });
});

after(() => browser?.close());

/** Runs `steps` on a fresh page at `url()`, which must throw nothing and load nothing from elsewhere. */
function inPage(name, url, steps, { viewport = { width: 1200, height: 900 }, hasScripts = true } = {}) {
  const skip = !hasScripts && ENGINE === "firefox" && "Firefox cannot be driven with its scripts off";
  test(name, { skip }, async (context) => {
    const [page, faults, address] = [await browser.newPage(), [], await url(context)];
    context.after(() => page.close());
    const isOwn = (other) => other.startsWith(address.split(/[?#]/)[0]) || /^(data|blob):/.test(other);
    page.on("pageerror", (error) => faults.push(error.message));
    page.on("dialog", (dialog) => faults.push(dialog.message()) && dialog.dismiss());
    page.on("request", (request) => isOwn(request.url()) || faults.push(request.url()));
    await page.setViewport(viewport);
    if (!hasScripts) await page.setJavaScriptEnabled(false);
    await page.goto(address);
    await steps(page);
    assert.deepEqual(faults, []);
  });
}

/** Waits until `read` gives something that `accepts` takes. A page may be reloading meanwhile. */
async function eventually(read, accepts) {
  let last;
  for (const end = Date.now() + 90_000; Date.now() < end; await new Promise((done) => setTimeout(done, 20))) {
    last = await read().catch((error) => error.message);
    if (accepts(last)) return;
  }
  assert.fail(`${accepts} never held; last seen: ${String(last).slice(0, 500)}`);
}

const texts = (page, selector) => page.$$eval(selector, (all) => all.map((one) => one.textContent));
const shows = (page, selector, part) => eventually(() => texts(page, selector), (all) => String(all).includes(part));
const value = (page, selector) => page.$eval(selector, (input) => input.value);
const goBack = (page) => page.evaluate(() => history.back());

/** Whether the page needs no scrolling sideways, and every chart that is shown is whole. */
const fitsItsWidth = (page) => page.evaluate(() => {
  const { clientWidth, scrollWidth } = document.documentElement;
  const charts = [...document.querySelectorAll("svg")].map((svg) => svg.getBoundingClientRect()).filter((box) => box.width);
  return scrollWidth === clientWidth && charts.length > 3 && charts.every((box) => box.right <= clientWidth && box.width > 0.85 * clientWidth);
});

module.exports = { ENGINE, PHONE, eventually, fitsItsWidth, goBack, inPage, shows, texts, value };
