// A voice note plays on through an update, but Chrome drops the controls of a player that was moved.
document.addEventListener("htmx:afterSwap", ({ target }) => {
  target.querySelectorAll("audio").forEach((player) => player.parentNode.insertBefore(player, player.nextSibling));
});

// Unfold would take a plain file field for its own widget.
document.addEventListener("change", (event) => {
  if (event.target.matches(".b-file input, input.b-file")) event.stopPropagation();
}, { capture: true });

// Unfold's layouts have no main landmark, and no block through which to give them one.
document.addEventListener("DOMContentLoaded", () => {
  if (!document.querySelector("main")) (document.getElementById("main") ?? document.getElementById("page"))?.setAttribute("role", "main");
});

// SimpleBar makes each scrolling box a landmark, and gives them all one name. It may start as late as this event.
window.addEventListener("load", () => setTimeout(() => {
  document.querySelectorAll(".simplebar-content-wrapper").forEach((box) => box.setAttribute("role", "group"));
}));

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
