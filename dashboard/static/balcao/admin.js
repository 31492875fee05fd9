// Live updates: leave the page alone when nothing changed, so that a selection or a click survives.
const lastUpdates = new WeakMap();
document.addEventListener("htmx:beforeSwap", ({ detail }) => {
  if (detail.target.id === "model-verdicts") return; // not live: each test replaces its own line of progress
  if (detail.serverResponse === lastUpdates.get(detail.target)) detail.shouldSwap = false;
  lastUpdates.set(detail.target, detail.serverResponse);
});

// A voice note plays on through an update, but Chrome drops the controls of a player that was moved.
document.addEventListener("htmx:afterSwap", ({ target }) => {
  target.querySelectorAll("audio").forEach((player) => player.parentNode.insertBefore(player, player.nextSibling));
});

// The message box empties as it sends, so that the next message can be typed, and refills if that failed.
document.addEventListener("htmx:beforeRequest", ({ target }) => {
  if (target.id !== "composer") return;
  target.text.value = "";
  attach(target, null);
  target.querySelector("[role=alert]").textContent = "";
  document.querySelector(".b-scroller").scrollTop = 0;
});

document.addEventListener("htmx:afterRequest", ({ target, detail }) => {
  if (target.id !== "composer" || detail.successful) return;
  const alert = target.querySelector("[role=alert]");
  alert.textContent = detail.xhr.status === 400 ? detail.xhr.responseText : alert.dataset.offline;
  target.text.value = `${detail.requestConfig.parameters.text}\n${target.text.value}`.trim();
  const file = detail.requestConfig.formData.get("file");
  if (file?.name) attach(target, file);
});

function attach(composer, file) {
  const chosen = new DataTransfer();
  if (file) chosen.items.add(file);
  composer.file.files = chosen.files;
  composer.text.required = !file;
  composer.querySelector(".b-attached").hidden = !file;
  composer.querySelector(".b-attached span").textContent = file?.name ?? "";
}

document.addEventListener("change", (event) => {
  const { target } = event;
  if (!target.matches("#composer [type=file]")) return;
  event.stopPropagation(); // Unfold takes every file field for its own widget
  const [file] = target.files;
  const isTooLarge = file?.size > target.dataset.megabytes * 2 ** 20;
  target.form.querySelector("[role=alert]").textContent = isTooLarge ? target.dataset.tooLarge : "";
  attach(target.form, isTooLarge ? null : file);
  target.form.text.focus();
}, { capture: true });

document.addEventListener("click", ({ target }) => {
  if (target.matches(".b-attached button")) attach(target.form, null);
});

document.addEventListener("keydown", (event) => {
  if (event.key === "Enter" && !event.shiftKey && !event.isComposing && event.target.matches("#composer textarea")) {
    event.preventDefault();
    if (event.target.value.trim() || event.target.form.file.files.length) event.target.form.requestSubmit();
  }
});

// Unfold would take an import's file field for its own widget.
document.addEventListener("change", (event) => {
  if (event.target.matches(".b-file input")) event.stopPropagation();
}, { capture: true });

// Weekly hours.
function addPeriod(day) {
  const period = day.querySelector("template").content.firstElementChild.cloneNode(true);
  return day.querySelector(".b-periods").appendChild(period);
}

function copyMonday(week) {
  const [monday, ...others] = week.querySelectorAll(".b-day");
  for (const day of others.slice(0, 4)) {
    day.querySelector(".b-periods").replaceChildren();
    monday.querySelectorAll(".b-period").forEach(() => addPeriod(day));
    const inputs = day.querySelectorAll("[name]");
    monday.querySelectorAll("[name]").forEach((input, index) => (inputs[index].value = input.value));
  }
}

document.addEventListener("click", ({ target }) => {
  const action = target.closest("[data-week]")?.dataset.week;
  if (action === "add") {
    const period = addPeriod(target.closest(".b-day"));
    queueMicrotask(() => period.querySelector("input").focus()); // once dates.js has added its text boxes
  }
  if (action === "remove") target.closest(".b-period").remove();
  if (action === "copy") copyMonday(target.closest(".b-week"));
});
