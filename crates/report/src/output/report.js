// Shows the rankings and ratios that the page was drawn with. The choice lives in the address.
(() => {
  const byId = (id) => document.getElementById(id);
  const { metrics, demands } = JSON.parse(byId("data").textContent);
  const select = (name) => document.querySelector(`select[name=${name}]`);
  const unique = (pairs) => [...new Map(pairs)].sort((a, b) => a[0] - b[0]);

  // Offers these values and texts, and chooses the wanted one if it is among them.
  function offer(name, pairs, wanted, otherwise) {
    const menu = select(name);
    if (pairs) menu.replaceChildren(...pairs.map(([value, text]) => new Option(text, value)));
    menu.value = wanted;
    if (menu.selectedIndex < 0) menu.value = otherwise;
    if (menu.selectedIndex < 0) menu.selectedIndex = 0;
    return menu.value;
  }

  function showCase(wish) {
    const keys = offer("keys", unique(demands.map((one) => one.keys)), wish.get("keys"), demands[0].keys[0]);
    const own = demands.filter((one) => one.keys[0] === keys);
    const fpr = offer("fpr", unique(own.map((one) => one.fpr)).reverse(), wish.get("fpr"), own[0].fpr[0]);
    const demand = own.find((one) => one.fpr[0] === fpr);
    const shown = demand.cases[`${offer("changes", null, wish.get("changes"))} ${offer("goal", null, wish.get("goal"))}`];
    byId("winner").textContent = shown.winner;
    byId("why").textContent = shown.why;
    byId("ruled-out").textContent = shown.out;
    byId("ranked").tHead.innerHTML = `<tr>${demand.header}${shown.header}</tr>`;
    byId("ranked").tBodies[0].innerHTML = shown.order.map(([at, last]) => `<tr>${demand.rows[at]}${last}</tr>`).join("");
    byId("ranked").parentElement.scrollTop = 0;
    return demand;
  }

  function showPair(wish, demand) {
    const names = demand.names.map((name) => [name, name]);
    const usual = demand.pair ?? [0, 0];
    const pair = ["a", "b"].map((name, side) => demand.names.indexOf(offer(name, names, wish.get(name), demand.names[usual[side]])));
    // Each pair is stored once, from the side of the later one.
    const verdicts = demand.verdicts[Math.max(...pair)][Math.min(...pair)]?.split("|") ?? [];
    const letters = pair[0] > pair[1] ? "ab" : "ba";
    const table = byId("compared");
    byId("pair-demand").textContent = demand.name;
    pair.forEach((at, side) => (table.tHead.rows[0].cells[side + 1].textContent = demand.names[at]));
    table.tBodies[0].replaceChildren();
    metrics.forEach((metric, at) => {
      const figures = pair.map((one) => demand.figures[one][at]);
      if (!figures.some(Boolean)) return;
      const [row, verdict] = [table.tBodies[0].insertRow(), verdicts[at] ?? ""];
      const cell = (textContent, className) => Object.assign(row.insertCell(), { textContent, className });
      cell(metric, "text");
      figures.forEach((figure, side) => cell(figure ?? "–", verdict[0] === letters[side] ? "best" : ""));
      cell(({ "=": "tie: ", "?": "too noisy to tell: " }[verdict[0]] ?? "") + verdict.slice(1), "text");
    });
  }

  function show() {
    const wish = new URLSearchParams(location.hash.slice(1));
    const demand = byId("case") ? showCase(wish) : demands[0];
    if (byId("pair")) showPair(wish, demand);
  }

  if (!demands.length) return;
  for (const form of document.forms) {
    form.hidden = false;
    form.addEventListener("change", () => {
      const chosen = [...document.querySelectorAll("select")].map((menu) => [menu.name, menu.value]);
      location.hash = new URLSearchParams(chosen);
    });
  }
  // Following a link to a section would drop the choice from the address.
  for (const link of document.querySelectorAll("nav a")) {
    link.addEventListener("click", (event) => {
      event.preventDefault();
      byId(link.hash.slice(1)).scrollIntoView();
    });
  }
  addEventListener("hashchange", show);
  show();
})();
