// A voice note plays on through an update, but Chrome drops the controls of a player that was moved.
document.addEventListener("htmx:afterSwap", ({ target }) => {
  target.querySelectorAll("audio").forEach((player) => player.parentNode.insertBefore(player, player.nextSibling));
});

// Unfold would take a plain file field for its own widget.
document.addEventListener("change", (event) => {
  if (event.target.matches(".b-file input, input.b-file")) event.stopPropagation();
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
