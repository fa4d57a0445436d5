// Follows the page's links and forms without a reload. All figures and pictures come from the server.
"use strict";

const setting = document.getElementById("setting");
const addressOf = (form, button) => "?" + new URLSearchParams(new FormData(form, button));

// One request is under way at a time, and only the newest wish waits behind it.
let waiting = null;
let underWay = null;

async function go(address, record) {
  const values = new Map([...setting.elements].map((input) => [input, input.value]));
  waiting = address === underWay?.address ? null : { address, record, values };
  if (underWay) return;
  document.body.ariaBusy = "true";
  while (waiting) {
    [underWay, waiting] = [waiting, null];
    try {
      const text = await (await fetch(location.pathname + underWay.address)).text();
      show(new DOMParser().parseFromString(text, "text/html"), underWay);
    } catch {
      complain("The lab does not answer. Is `filterlab lab --serve` still running?");
    }
  }
  underWay = null;
  document.body.ariaBusy = "false";
}

function show(page, { record, values }) {
  const address = page.getElementById("message").dataset.address;
  const focused = document.activeElement.id;
  for (const fresh of page.querySelectorAll(".part:not(.part .part)")) {
    const old = document.getElementById(fresh.id);
    if (fresh.classList.contains("stale")) old.classList.add("stale");
    else old.replaceWith(fresh);
  }
  if (focused) document.getElementById(focused)?.focus({ preventScroll: true });
  if (waiting) return;
  for (const [input, value] of values) {
    // What was typed since the request left is newer than its answer.
    if (input.id && input.value === value) input.value = page.getElementById(input.id).value;
  }
  if (record && address !== location.search) history[record](null, "", address);
}

function complain(text) {
  const note = Object.assign(document.createElement("p"), { className: "warning", textContent: text });
  document.getElementById("message").replaceChildren(note);
}

document.addEventListener("input", ({ target }) => {
  if (target.type !== "range") return;
  target.closest(".dial").querySelector("[name]").value = target.dataset.stops.split(",")[target.value];
  go(addressOf(setting), "replaceState");
});

document.addEventListener("change", ({ target }) => {
  if (target.form === setting && target.type === "text") go(addressOf(setting), "pushState");
});

document.addEventListener("submit", (event) => {
  event.preventDefault();
  go(addressOf(event.target, event.submitter), "pushState");
  event.target.elements.insert?.select();
});

document.addEventListener("click", (event) => {
  const link = event.target.closest("a[href^='?']");
  if (!link || event.ctrlKey || event.metaKey || event.shiftKey) return;
  event.preventDefault();
  go(link.search, "pushState");
});

addEventListener("popstate", () => go(location.search, null));
