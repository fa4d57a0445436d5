// Operates the page without a reload. All figures and pictures come from `ask`.

const lab = document.getElementById("lab");
/** The last address that was answered, and then a field for everything entered since. */
let address = location.search || "?";
/** Boxes whose text is not in the address yet. */
const edited = new Set();
/** The slider that made the newest history entry. Its further steps make no more. */
let sliding = null;
let isAsking = false;

function enter(fields, slider = null) {
  const all = [...[...edited].map((box) => [box.name, box.value]), ...fields];
  if (!all.length) return;
  edited.clear();
  address += "&" + new URLSearchParams(all);
  if (!slider || slider !== sliding) history.pushState(null, "", address);
  sliding = slider;
  refresh();
}

async function refresh() {
  if (isAsking) return hurry();
  lab.ariaBusy = isAsking = true;
  for (let asked; asked !== address; ) {
    asked = address;
    try {
      const fresh = new DOMParser().parseFromString(await ask(asked), "text/html").getElementById("lab");
      const isNewest = asked === address;
      updateChildren(lab, fresh, isNewest);
      if (isNewest) history.replaceState(null, "", (address = asked = fresh.dataset.address));
    } catch {
      if (asked === address) complain(NO_ANSWER);
    }
  }
  lab.ariaBusy = isAsking = false;
}

/** Changes controls in place, so that they keep their focus and a click that has begun. */
function update(old, fresh, isNewest) {
  if (fresh.classList?.contains("stale")) return old.classList.add("stale");
  if (old.nodeName !== fresh.nodeName || old.id !== fresh.id) return old.replaceWith(fresh);
  if (old.nodeName === "INPUT") {
    if (!isNewest || edited.has(old) || !fresh.hasAttribute("value")) return;
    old.value = fresh.value;
  }
  if (old.isEqualNode(fresh)) return;
  if (!old.matches?.("[id], button, input, :has(button, input)")) return old.replaceWith(fresh);
  for (const name of old.getAttributeNames()) fresh.hasAttribute(name) || old.removeAttribute(name);
  for (const { name, value } of fresh.attributes) old.setAttribute(name, value);
  updateChildren(old, fresh, isNewest);
}

function updateChildren(old, fresh, isNewest) {
  const [olds, freshes] = [[...old.childNodes], [...fresh.childNodes]];
  freshes.forEach((child, at) => (at < olds.length ? update(olds[at], child, isNewest) : old.append(child)));
  olds.slice(freshes.length).forEach((child) => child.remove());
}

function complain(text) {
  const note = Object.assign(document.createElement("p"), { className: "warning", textContent: text });
  document.getElementById("message").replaceChildren(note);
  lab.querySelectorAll(".result").forEach((part) => part.classList.add("stale"));
}

lab.addEventListener("input", ({ target }) => {
  if (target.type === "range") {
    const box = target.closest(".dial").querySelector("[name]");
    box.value = target.ariaValueText = target.dataset.stops.split(",")[target.value];
    edited.add(box);
    enter([], target);
  } else if (!target.closest(".boxes")) {
    edited.add(target);
  }
});

lab.addEventListener("change", () => enter([]));

lab.addEventListener("submit", (event) => {
  event.preventDefault();
  const button = event.submitter;
  const box = (button.id === "enter" ? document.activeElement : button).closest(".boxes div")?.firstChild;
  box?.focus();
  box?.select();
  enter(button.name ? [[button.name, button.value]] : box?.value ? [[box.name, box.value]] : []);
});

lab.addEventListener("click", ({ target, clientX, clientY }) => {
  const { columns, cell } = target.dataset;
  if (!cell) return;
  const { left, top, width } = target.getBoundingClientRect();
  const [column, row] = [clientX - left, clientY - top].map((pixels) => Math.max(0, Math.floor((pixels / width) * columns)));
  enter([["zoom", (row * columns + column) * cell]]);
});

addEventListener("popstate", () => {
  edited.clear();
  [address, sliding] = [location.search || "?", null];
  refresh();
});

if (!IS_ANSWERED) refresh();
