"use strict";
// Links to states work without this. It keeps the reader's place when one is
// followed, and marks the state and its edges in the graph.
const panel = document.querySelector("aside");
const close = panel.querySelector("button");
let chosen = null;

function choose(state) {
  for (const el of document.querySelectorAll(".on")) el.classList.remove("on");
  chosen = state === null ? null : document.getElementById("n" + state);
  panel.classList.toggle("open", chosen !== null);
  if (!chosen) return;
  const card = document.getElementById("s" + state);
  const edges = document.querySelectorAll(`[data-from="${state}"], [data-to="${state}"]`);
  for (const el of [chosen, card, ...edges]) el.classList.add("on");
  const { top, bottom } = chosen.getBoundingClientRect();
  const floor = getComputedStyle(panel).position === "fixed" ? panel.offsetTop : innerHeight;
  chosen.scrollIntoView({ block: top < 50 || bottom > floor ? "center" : "nearest", inline: "nearest" });
  panel.scrollTop = card.offsetTop;
  card.focus({ preventScroll: true });
}

function dismiss() {
  chosen?.focus({ preventScroll: true });
  choose(null);
}

const stateIn = (href) => /^#[sn](\d+)$/.exec(href)?.[1] ?? null;

document.addEventListener("click", (event) => {
  const href = event.target.closest("a")?.getAttribute("href");
  if (!href || event.ctrlKey || event.metaKey) return;
  const state = stateIn(href);
  choose(state);
  if (state === null) return;
  event.preventDefault();
  history.replaceState(null, "", "#n" + state);
});
document.addEventListener("keydown", (event) => event.key === "Escape" && dismiss());
close.addEventListener("click", dismiss);
close.hidden = false;
document.body.classList.add("live");

// While no chosen state is in view, the cards keep pace with the graph.
const visible = new Set();
const watcher = new IntersectionObserver((changes) => {
  for (const { target, isIntersecting } of changes) visible[isIntersecting ? "add" : "delete"](target);
  if (visible.size === 0 || visible.has(chosen) || panel.matches(":hover")) return;
  const tops = [...visible].map((node) => document.getElementById("s" + node.id.slice(1)).offsetTop);
  panel.scrollTop = Math.min(...tops);
}, { rootMargin: "-60px 0px 0px" });
for (const node of document.querySelectorAll(".node[id]")) watcher.observe(node);

// A graph that is wider than the screen starts with its first state in view.
const main = document.querySelector(".main");
const start = main.querySelector(".node")?.getBoundingClientRect();
if (start) main.scrollLeft = start.right - main.getBoundingClientRect().right + 4;
addEventListener("load", () => choose(stateIn(location.hash)));
