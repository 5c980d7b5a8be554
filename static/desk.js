// The desk's keyboard and evidence. An element with data-key is worked by that key.

const all = (selector, within = document) => [...within.querySelectorAll(selector)];
const TYPING = "textarea, select, input:not([type=checkbox], [type=radio])";
const KEYS_OFF = "centralita-keys-off";

// Once a form has gone, a second key or click must not act on a page that is on its way out.
let leaving = false;
window.addEventListener("pageshow", () => (leaving = false));
on("submit", "form[method=post]", (form, event) => {
  if (leaving) event.preventDefault();
  else leaving = !event.defaultPrevented;
});
window.navigation?.addEventListener("navigateerror", () => (leaving = false));

// Evidence

function showEvidence(link, { scrollPage = false } = {}) {
  for (const chosen of all(".chosen")) chosen.classList.remove("chosen");
  const lines = link.dataset.evidence.split(" ").map((id) => document.getElementById(id));
  for (const element of [link, ...lines]) element.classList.add("chosen");
  bringIntoView(lines[0], scrollPage);
}

function bringIntoView(line, scrollPage) {
  const pane = line.closest(".transcripts");
  if (pane.scrollHeight > pane.clientHeight) pane.scrollTop = line.offsetTop - pane.clientHeight / 4;
  if (scrollPage) line.scrollIntoView({ block: "nearest" });
}

on("focusin", "[data-evidence]", (link) => showEvidence(link));
on("click", "[data-evidence]", (link, event) => {
  event.preventDefault();
  showEvidence(link, { scrollPage: true });
});
on("focusin", ".panel [name]", (control) => {
  const link = document.querySelector(`[data-evidence][data-field="${control.name}"]`);
  if (link) showEvidence(link);
});

const firstCited = document.querySelector(".transcripts .cited");
if (firstCited) bringIntoView(firstCited, false);

// Panels

function leave(panel) {
  panel.open = false;
  panel.querySelector("summary").focus();
}

// Opened here, since a form that the browser has yet to open cannot take the focus.
on("click", ".actions details:not([open]) > summary", ({ parentElement: panel }, event) => {
  event.preventDefault();
  panel.open = true;
  panel.querySelector("textarea, select, input:not([type=hidden])").focus({ preventScroll: true });
  panel.scrollIntoView({ block: "nearest" });
});
on("click", "[data-leave]", (button) => leave(button.closest("details")));

// The queue

const ticks = () => all(".tick input");

function countTicks() {
  const counter = document.querySelector(".bulk .ticked");
  counter.textContent = `(${ticks().filter((tick) => tick.checked).length})`;
}

on("change", ".tick input", countTicks);
on("click", "#tick-all", () => {
  const wanted = ticks().some((tick) => !tick.checked);
  for (const tick of ticks()) tick.checked = wanted;
  countTicks();
});

function focusAlong(elements, current, step, { wrap = false } = {}) {
  const at = elements.indexOf(current);
  const next = at < 0 ? 0 : at + step;
  elements[wrap ? next % elements.length : next]?.focus();
}

function moveInQueue(step) {
  const current = document.activeElement.closest(".queue .row")?.querySelector(".row-link");
  focusAlong(all(".queue .row-link"), current, step);
}

// Keys

const MOVES = {
  j: () => moveInQueue(1),
  k: () => moveInQueue(-1),
  x: () => document.activeElement.closest(".row")?.querySelector(".tick input")?.click(),
  v: () => focusAlong(all("[data-evidence]"), document.activeElement, 1, { wrap: true }),
};

function keyed(key) {
  const within = document.querySelector("[popover]:popover-open, .actions details[open]");
  return all("[data-key]", within ?? document).find(
    (element) => element.dataset.key === key && element.checkVisibility(),
  );
}

function work(element) {
  if (element.matches(TYPING)) return element.focus();
  element.click();
  element.control?.focus();
}

function stepBack(target) {
  const panel = document.querySelector(".actions details[open]");
  if (panel) leave(panel);
  else if (target.matches(TYPING)) target.blur();
  else document.getElementById("bulk")?.reset();
}

document.addEventListener("keydown", (event) => {
  const { target } = event;
  if (event.key === "Escape") return stepBack(target);
  if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) {
    event.preventDefault();
    return target.closest("form")?.requestSubmit();
  }
  if (event.ctrlKey || event.metaKey || event.altKey || target.matches(TYPING)) return;
  if (leaving || localStorage.getItem(KEYS_OFF)) return;
  const key = event.key.toLowerCase();
  const element = keyed(key);
  if (!element && !MOVES[key]) return;
  event.preventDefault();
  if (!element) MOVES[key]();
  else if (!event.repeat) work(element); // A key held down must not approve one after another.
});

function showWhetherKeysWork() {
  const off = Boolean(localStorage.getItem(KEYS_OFF));
  document.body.classList.toggle("keys-off", off);
  for (const box of all("#keys-off")) box.checked = off;
}

on("change", "#keys-off", (box) => {
  localStorage.setItem(KEYS_OFF, box.checked ? "yes" : "");
  showWhetherKeysWork();
});
showWhetherKeysWork();
