// The inbox: keeping it live, the sound, the side panel, and moving by keyboard.
(() => {
  const byId = (id) => document.getElementById(id);
  const [inbox, list, messages] = ["inbox", "chat-list", "messages"].map(byId);
  const listFacts = () => byId("list-page").dataset;
  const SLOW_EVERY = 5;

  // Polling. The server answers 204 while the stamp that it last gave still holds.
  const stamps = new Map();
  const poll = (part) => part && htmx.trigger(part, "poll");
  const refresh = (part) => { stamps.delete(part); poll(part); };
  let ticks = 0;
  new Worker(inbox.dataset.metronome).onmessage = () => {
    ticks += 1;
    if (!(document.hidden || byId("find").q.value) || ticks % SLOW_EVERY === 0) poll(list);
    if (!document.hidden) poll(messages);
    markRead();
  };

  function markRead() {
    if (!document.hidden && byId("mark-read")) htmx.trigger("#mark-read", "seen");
  }

  document.addEventListener("htmx:configRequest", ({ target, detail }) => {
    if (stamps.has(target)) detail.headers["X-Stamp"] = stamps.get(target);
  });

  document.addEventListener("htmx:afterRequest", ({ detail }) => {
    const { elt: source, verb } = detail.requestConfig;
    if (source === list || source === messages) {
      if (detail.successful) stamps.set(source, detail.xhr.getResponseHeader("X-Stamp"));
    } else if (verb === "post") {
      source.closest("#snooze")?.hidePopover();
      const alert = document.querySelector("#composer [role=alert]");
      if (alert && !source.matches(".b-pending") && source.id !== "mark-read") {
        const isRefused = detail.xhr.status === 400;
        alert.textContent = detail.successful ? "" : isRefused ? detail.xhr.responseText : inbox.dataset.failed;
      }
      if (!detail.successful) byId("assignee")?.querySelectorAll("option").forEach((option) => (option.selected = option.defaultSelected));
      refresh(list);
      refresh(messages);
    }
  });

  // An update that was held back for the pointer is asked for again.
  document.addEventListener("steady:held", ({ target }) => setTimeout(() => stamps.delete(target)));

  // Someone who has scrolled up to read stays where they are when a message is added below.
  const scroller = document.querySelector(".b-scroller");
  const lastSaid = () => [...document.querySelectorAll(".b-from-contact .b-text")].at(-1)?.textContent;
  let before;
  document.addEventListener("htmx:beforeSwap", ({ detail }) => {
    if (detail.target === messages) before = { top: scroller.scrollTop, height: scroller.scrollHeight, said: lastSaid() };
  });

  document.addEventListener("htmx:afterSwap", ({ target }) => {
    if (target === list) onListChanged();
    if (target === messages) {
      markFound();
      if (before.top < -40) scroller.scrollTop = before.top - (scroller.scrollHeight - before.height);
      if (lastSaid() !== before.said) byId("announcer").textContent = lastSaid();
    }
    if (target.id === "booking" && !target.contains(document.activeElement)) {
      (byId("booking-service") ?? byId("close-booking")).focus();
    }
  });

  // The message that a search led to.
  function markFound() {
    const found = messages?.querySelector(`[data-message="${messages.dataset.found}"]`);
    found?.classList.add("b-found");
    return found;
  }

  const title = document.title;
  let heard = Number(listFacts().heard);
  function onListChanged() {
    const facts = listFacts();
    document.title = facts.waiting ? `(${facts.waiting}) ${title}` : title;
    if (Number(facts.heard) > heard && localStorage.inboxSound) chime();
    heard = Math.max(heard, Number(facts.heard));
  }

  // The sound.
  let audio;
  function chime() {
    audio ??= new AudioContext();
    audio.resume();
    [660, 880].forEach((frequency, index) => {
      const start = audio.currentTime + index * 0.12;
      const [tone, volume] = [new OscillatorNode(audio, { frequency }), new GainNode(audio)];
      volume.gain.setValueAtTime(0.15, start).exponentialRampToValueAtTime(0.001, start + 0.3);
      tone.connect(volume).connect(audio.destination);
      tone.start(start);
      tone.stop(start + 0.3);
    });
  }

  function showSound() {
    byId("sound").ariaPressed = Boolean(localStorage.inboxSound);
    byId("sound").firstElementChild.textContent = localStorage.inboxSound ? "volume_up" : "volume_off";
  }

  function togglePanel() {
    byId(inbox.classList.toggle("b-panel-open") ? "close-panel" : "open-panel").focus();
  }

  document.addEventListener("click", ({ target }) => {
    if (target.closest("#sound")) {
      localStorage.inboxSound = localStorage.inboxSound ? "" : "on";
      if (localStorage.inboxSound) chime();
      showSound();
    }
    if (target.closest("[data-toggles-panel]")) togglePanel();
    if (target.closest("#close-booking")) byId("booking").replaceChildren();
    if (target.closest(".b-chat-row")) sessionStorage.inboxScroll = list.scrollTop;
    const link = target.closest("[data-keeps-list]");
    if (link) link.search += `${link.search && "&"}${listFacts().query}`;
  });

  // Booking may open again with the very form that was closed, which must not count as "nothing changed".
  document.addEventListener("htmx:beforeSwap", ({ detail }) => {
    if (detail.target.id === "booking" && detail.xhr.status === 200) detail.shouldSwap = true;
  });

  document.addEventListener("keydown", (event) => {
    if (event.key === "Escape" && inbox.classList.contains("b-panel-open")) togglePanel();
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    const rows = [...list.querySelectorAll(".b-chat-row")];
    if (step && event.altKey && !event.target.matches("select")) {
      event.preventDefault();
      rows[rows.findIndex((row) => row.ariaCurrent) + step]?.click();
    } else if (step && event.target.matches(".b-chat-row, #find [name=q]")) {
      event.preventDefault();
      (rows[rows.indexOf(event.target) + step] ?? event.target).focus();
    }
  });

  list.scrollTop = sessionStorage.inboxScroll ?? 0;
  delete sessionStorage.inboxScroll;
  markFound()?.scrollIntoView({ block: "center" });
  showSound();
  onListChanged();
})();
