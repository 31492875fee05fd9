const REFRESH_MS = 15000;
const element = document.getElementById("agenda");
const choices = document.getElementById("agenda-choices");
const dialog = document.getElementById("move");
const form = dialog.querySelector("form");
const problem = dialog.querySelector("[role=alert]");
const locale = document.documentElement.lang;
let isDragging = false;

choices.addEventListener("change", ({ target }) => {
  if (target.name === "by") choices.only.value = "";
  // A date that is being typed changes with every digit.
  if (target.type !== "date" || target.value >= "2000") choices.requestSubmit();
});

// The calendar holds the clinic's wall clock as if it were the browser's.
const wallClock = (date) => new Date(date - date.getTimezoneOffset() * 60000).toISOString().slice(0, 16);

function text(tag, content) {
  return Object.assign(document.createElement(tag), { textContent: content });
}

function content({ event }) {
  if (event.display === "background") return { domNodes: [text("small", event.title)] };
  const link = document.createElement("a");
  link.href = `${event.extendedProps.url}?back=${encodeURIComponent(location.pathname + location.search)}`;
  link.draggable = false;
  link.title = `${event.title} · ${event.extendedProps.detail}`;
  const clock = event.start.toLocaleTimeString(locale, { hour: "numeric", minute: "2-digit" });
  link.append(text("strong", `${clock} ${event.title}`), text("small", event.extendedProps.detail));
  // A drag ends with a click on the link, so the calendar, which can tell the two apart, follows it.
  link.addEventListener("click", (click) => click.detail && click.preventDefault());
  return { domNodes: [link] };
}

function askToMove({ event, newResource }) {
  form.reset();
  form.action = event.extendedProps.url.replace("/change/", "/drag/");
  form.starts_at.value = wallClock(event.start);
  form.professional.value = newResource?.id ?? "";
  const when = event.start.toLocaleString(locale, { dateStyle: "full", timeStyle: "short" });
  document.getElementById("move-who").textContent = event.title;
  document.getElementById("move-when").textContent = newResource ? `${when} · ${newResource.title}` : when;
  document.getElementById("move-overbook").hidden = true;
  problem.textContent = "";
  dialog.showModal();
}

form.addEventListener("submit", async (submit) => {
  if (submit.submitter.formMethod === "dialog") return;
  submit.preventDefault();
  const answer = await fetch(form.action, { method: "POST", body: new FormData(form) })
    .then((response) => response.json())
    .catch(() => ({ problem: problem.dataset.offline }));
  problem.textContent = answer.problem ?? "";
  document.getElementById("move-overbook").hidden = !answer.mayOverbook;
  const told = { hidden: !answer.told, textContent: answer.told ?? "", className: `b-notice b-${answer.tone}` };
  Object.assign(document.getElementById("told"), told);
  if (!answer.problem) dialog.close();
});

if (element) {
  const setup = JSON.parse(document.getElementById("agenda-setup").textContent);
  const calendar = EventCalendar.create(element, {
    view: setup.view,
    date: `${setup.date}T12:00:00`,
    resources: setup.resources,
    locale,
    firstDay: 1,
    headerToolbar: { start: "", center: "", end: "" },
    allDaySlot: false,
    slotDuration: "00:15",
    slotLabelInterval: "01:00",
    slotHeight: 20,
    slotEventOverlap: false,
    slotMinTime: { hours: setup.hours[0] },
    slotMaxTime: { hours: setup.hours[1] },
    flexibleSlotTimeLimits: true,
    columnWidth: "minmax(9rem, 1fr)",
    height: "calc(100dvh - 12.5rem)",
    eventDurationEditable: false,
    lazyFetching: false,
    eventSources: [{ events: () => fetch(element.dataset.events).then((response) => response.json()).then(({ events }) => events) }],
    eventContent: content,
    eventDragStart: () => (isDragging = true),
    eventDragStop: () => (isDragging = false),
    eventDrop: askToMove,
    eventClick: ({ el }) => location.assign(el.querySelector("a").href),
    // The library calls itself a table, but has no valid rows. To a screen reader this is a list of links.
    eventAllUpdated() {
      for (const part of element.querySelectorAll("[role]")) ["role", "tabindex", "aria-colindex"].forEach((name) => part.removeAttribute(name));
      element.querySelector(".ec-main").tabIndex = 0;
    },
    dateClick({ date, resource }) {
      if (!setup.mayBook) return;
      const professional = setup.byRoom ? "" : (resource ?? setup.resources[0]).id;
      location.assign(`${document.getElementById("book").href}&${new URLSearchParams({ starts_at: wallClock(date), professional })}`);
    },
  });
  dialog.addEventListener("close", () => calendar.refetchEvents());
  const isBusy = () => document.hidden || dialog.open || isDragging || element.contains(document.activeElement);
  setInterval(() => isBusy() || calendar.refetchEvents(), REFRESH_MS);
}
