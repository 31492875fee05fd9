// A second click on a button that is still sending would cancel the first answer, which may show a secret only once.
// The wait ends by itself, since a download or a stopped load leaves the page as it is.
const SENDING_MS = 20000;
const sending = new Map();

window.addEventListener("submit", (event) => {
  const { target: form, submitter } = event;
  if (event.defaultPrevented || form.getAttribute("method") !== "post" || submitter?.formMethod === "dialog") return;
  const button = submitter ?? form;
  if (sending.has(button)) return event.preventDefault();
  button.classList.add("b-sending");
  sending.set(button, setTimeout(stopWaiting, SENDING_MS, button));
});

function stopWaiting(button) {
  clearTimeout(sending.get(button));
  sending.delete(button);
  button.classList.remove("b-sending");
}

window.addEventListener("pageshow", ({ persisted }) => persisted && [...sending.keys()].forEach(stopWaiting));
