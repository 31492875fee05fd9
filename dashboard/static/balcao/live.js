// Live updates: they leave the page alone when nothing changed, and the page says when they stop coming.
(() => {
  const ANSWER_MS = 15000;
  const isPoll = (element) => /\b(every|poll)\b/.test(element.getAttribute("hx-trigger"));
  const lastUpdates = new WeakMap();
  const failing = new Set();

  document.addEventListener("htmx:configRequest", ({ target, detail }) => {
    if (isPoll(target)) detail.timeout = ANSWER_MS;
  });

  document.addEventListener("htmx:afterRequest", ({ target, detail }) => {
    if (!isPoll(target)) return;
    if (detail.successful) failing.delete(target);
    else failing.add(target);
    document.getElementById("stale").hidden = ![...failing].some((element) => element.isConnected);
  });

  // So that a selection or a click survives.
  document.addEventListener("htmx:beforeSwap", ({ detail }) => {
    if (!detail.shouldSwap || detail.target.id === "model-verdicts") return; // each test replaces its own line of progress
    if (detail.serverResponse === lastUpdates.get(detail.target)) detail.shouldSwap = false;
    lastUpdates.set(detail.target, detail.serverResponse);
  });
})();
