// The inbox's reply box: private notes, quick replies, and a draft that outlives a visit to another chat.
(() => {
  const composer = document.getElementById("composer");
  if (!composer) return;
  const box = composer.text;
  const menu = document.getElementById("quick-replies");
  const replies = [...menu.querySelectorAll("[data-name]")];
  const draftKey = composer.querySelector("[data-draft]").dataset.draft;
  const mode = () => composer.querySelector("[name=mode]:checked");
  const fold = (text) => text.normalize("NFD").replace(/\p{M}/gu, "").toLowerCase();
  const COMMANDS = ["/pause", "/pausar", "/resume", "/retomar"];

  function setMode(value) {
    (composer.querySelector(`[name=mode][value=${value}]`) ?? mode()).checked = true;
    box.placeholder = box.ariaLabel = mode().dataset.hint;
  }

  // The mode is kept with the text, so that a half-written note never comes back as a reply.
  function keepDraft() {
    if (box.value) sessionStorage[draftKey] = JSON.stringify({ text: box.value, mode: mode().value });
    else delete sessionStorage[draftKey];
  }

  const draft = JSON.parse(sessionStorage[draftKey] ?? "null");
  if (draft) box.value = draft.text;
  setMode(draft?.mode ?? mode().value);
  if (matchMedia("(pointer: fine)").matches) box.focus();

  addEventListener("pagehide", keepDraft);
  composer.addEventListener("change", ({ target }) => target.name === "mode" && setMode(target.value));

  const offered = () => replies.filter((reply) => !reply.hidden);
  const highlight = (chosen) => replies.forEach((reply) => reply.classList.toggle("b-chosen", reply === chosen));

  function offer(typed) {
    replies.forEach((reply) => (reply.hidden = !fold(reply.dataset.name).includes(fold(typed))));
    menu.hidden = Boolean(typed) && !offered().length;
    highlight(offered()[0]);
  }

  const isShortcut = () => /^\/.*$/.test(box.value) && !COMMANDS.includes(box.value.trim().toLowerCase());

  function insert(reply) {
    if (isShortcut()) box.value = "";
    box.setRangeText(reply.dataset.text, box.selectionStart, box.selectionEnd, "end");
    menu.hidden = true;
    box.focus();
  }

  box.addEventListener("input", () => (isShortcut() ? offer(box.value.slice(1)) : (menu.hidden = true)));

  document.addEventListener("click", ({ target, detail: clicks }) => {
    if (target.closest("#show-quick-replies") && menu.hidden) {
      offer("");
      box.focus();
    } else if (target.closest("#quick-replies [data-name]")) insert(target.closest("[data-name]"));
    else if (target !== box) menu.hidden = true;
    if (clicks && target.closest(".b-modes label")) setTimeout(() => box.focus());
  });

  // While the menu is open, Enter picks from it and does not send.
  composer.addEventListener("keydown", (event) => {
    if (event.altKey && event.code === "KeyN") {
      event.preventDefault();
      setMode(mode().value === "note" ? "reply" : "note");
    }
    if (event.key === "Escape") menu.hidden = true;
    const choices = offered();
    if (menu.hidden || event.target !== box || !choices.length || event.altKey) return;
    const index = choices.findIndex((reply) => reply.classList.contains("b-chosen"));
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (step) {
      const next = choices.at((index + step) % choices.length);
      highlight(next);
      next.scrollIntoView({ block: "nearest" });
    } else if (event.key === "Enter" && !event.isComposing) insert(choices[index]);
    else return;
    event.preventDefault();
    event.stopPropagation();
  });

  // A model's draft. A summary arrives in note mode, so that a stray Enter cannot send it to the patient.
  const drafts = document.getElementById("drafts");
  let agreed = ""; // the text that may be replaced: the last draft, or what its writer gave up
  const mayReplace = () => !box.value.trim() || box.value === agreed || confirm(drafts.dataset.replace);

  async function askForDraft(wanted) {
    const [status, alert] = [drafts.querySelector("[role=status]"), composer.querySelector("[role=alert]")];
    if (drafts.ariaBusy === "true" || !mayReplace()) return;
    [agreed, drafts.ariaBusy, status.textContent, alert.textContent] = [box.value, true, drafts.dataset.busy, ""];
    const body = new URLSearchParams({ _clinic: composer._clinic.value, mode: wanted });
    const headers = { "X-CSRFToken": composer.csrfmiddlewaretoken.value };
    const answer = await fetch(drafts.dataset.url, { method: "POST", body, headers, redirect: "error" }).catch(() => null);
    const text = await answer?.text().catch(() => "");
    [drafts.ariaBusy, status.textContent] = [false, ""];
    if (!answer?.ok || !text) {
      agreed = "";
      alert.textContent = answer?.status === 400 ? text : document.getElementById("inbox").dataset.failed;
    } else if (mayReplace()) {
      setMode(wanted);
      box.value = text;
      [agreed, status.textContent] = [box.value, drafts.dataset.done];
      box.focus();
    }
  }

  drafts?.addEventListener("click", ({ target }) => target.closest("button") && askForDraft(target.closest("button").value));
  composer.addEventListener("submit", () => drafts?.ariaBusy === "false" && (drafts.querySelector("[role=status]").textContent = ""));

  box.addEventListener("paste", ({ clipboardData }) => {
    if (!clipboardData.files.length || mode().value === "note") return;
    composer.file.files = clipboardData.files;
    composer.file.dispatchEvent(new Event("change", { bubbles: true }));
  });
})();
