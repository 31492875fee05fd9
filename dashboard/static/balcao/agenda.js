const REFRESH_MS = 15000;
const ANSWER_MS = 20000;
const element = document.getElementById("agenda");
const choices = document.getElementById("agenda-choices");
const dialog = document.getElementById("move");
const form = dialog.querySelector("form");
const problem = dialog.querySelector("[role=alert]");
const locale = document.documentElement.lang;
let isDragging = false;

choices.addEventListener("change", ({ target }) => {
  if (target.name === "by") choices.only.value = "";
  choices.requestSubmit();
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
  const heading = document.createElement("strong");
  heading.append(text("span", `${clock} `), event.title);
  link.append(heading, text("small", event.extendedProps.detail));
  // A drag ends with a click on the link, so the calendar, which can tell the two apart, follows it.
  link.addEventListener("click", (click) => click.detail && click.preventDefault());
  return { domNodes: [link] };
}

function askToMove({ event, newResource }) {
  form.reset();
  form.action = event.extendedProps.url.replace("/change/", `/drag/?_state=${event.extendedProps.state}`);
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
  submit.submitter.disabled = true;
  const answer = await fetch(form.action, { method: "POST", body: new FormData(form), signal: AbortSignal.timeout(ANSWER_MS) })
    .then((response) => response.json())
    .catch(() => ({ problem: problem.dataset.offline }));
  submit.submitter.disabled = false;
  Object.assign(document.getElementById("caution"), { hidden: !answer.caution, textContent: answer.caution ?? "" });
  problem.textContent = answer.problem ?? "";
  document.getElementById("move-overbook").hidden = !answer.mayOverbook;
  const told = { hidden: !answer.told, textContent: answer.told ?? "", className: `b-notice b-${answer.tone}` };
  Object.assign(document.getElementById("told"), told);
  if (!answer.problem) dialog.close("moved");
});

// A quarter of an hour is tall enough for one line of the shortest visit, and a column wide enough for those that overlap.
function sizesFor(events) {
  const visits = events.filter((event) => event.id);
  const minutes = Math.min(15, ...visits.map(({ start, end }) => (new Date(end) - new Date(start)) / 60000));
  const beside = (visit) => visits.filter((other) => other.resourceIds[0] === visit.resourceIds[0] && other.start <= visit.start && visit.start < other.end);
  const abreast = Math.min(4, Math.max(1, ...visits.map((visit) => beside(visit).length)));
  return { slotHeight: Math.ceil(300 / Math.max(5, minutes)), columnWidth: `minmax(${Math.max(9, 5.5 * abreast)}rem, 1fr)` };
}

if (element) {
  const setup = JSON.parse(document.getElementById("agenda-setup").textContent);
  let stored = '{"events": []}'; // the server's last answer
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
    ...sizesFor([]),
    slotEventOverlap: false,
    slotMinTime: { hours: setup.hours[0] },
    slotMaxTime: { hours: setup.hours[1] },
    flexibleSlotTimeLimits: true,
    height: "calc(100dvh - 12.5rem)",
    eventDurationEditable: false,
    lazyFetching: false,
    eventSources: [{ events: async () => JSON.parse(stored).events }],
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

  // Draws only what has changed, so that the keyboard's focus survives.
  async function refresh() {
    const answer = await fetch(element.dataset.events, { signal: AbortSignal.timeout(ANSWER_MS) })
      .then((response) => response.json())
      .catch(() => null);
    document.getElementById("agenda-stale").hidden = Boolean(answer);
    if (!answer || dialog.open || isDragging || JSON.stringify(answer) === stored) return;
    stored = JSON.stringify(answer);
    Object.entries(sizesFor(answer.events)).forEach(([name, value]) => calendar.setOption(name, value));
    calendar.refetchEvents();
  }

  dialog.addEventListener("close", () => {
    // A visit that did not move goes back to its place, even with no connection.
    if (dialog.returnValue !== "moved") calendar.refetchEvents();
    dialog.returnValue = "";
    refresh();
  });
  for (const [target, name] of [[document, "visibilitychange"], [window, "online"]]) target.addEventListener(name, refresh);
  setInterval(() => document.hidden || refresh(), REFRESH_MS);
  // The first answer sets the rows' height, which the scroll depends on.
  refresh().then(() => calendar.setOption("scrollTime", { hours: setup.opensAt }));
}
