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

// Select2 hides the labelled field, and gives no name to the boxes that it draws in its place.
function nameAutocomplete(field) {
  const [label] = field.labels;
  label.id = `${field.id}-label`;
  const [box, chosen] = field.nextElementSibling.querySelectorAll("[role=combobox], [role=textbox]");
  box.setAttribute("aria-labelledby", `${label.id} ${chosen?.id ?? ""}`); // a box for several has no `chosen`
  box.querySelector("input")?.setAttribute("aria-labelledby", label.id);
  chosen?.removeAttribute("role");
  chosen?.removeAttribute("aria-readonly");
  django.jQuery(field).on("select2:open", () => {
    box.setAttribute("aria-controls", box.getAttribute("aria-owns"));
    document.querySelectorAll(".select2-dropdown :is(input, ul)").forEach((part) => part.setAttribute("aria-labelledby", label.id));
  });
}

// Select2 starts in jQuery's own queue, which may run after the page has loaded.
window.addEventListener("load", () => {
  for (const field of document.querySelectorAll("select.admin-autocomplete")) django.jQuery(() => nameAutocomplete(field));
});

// A refused form opens at its top, and the field at fault may be far below.
window.addEventListener("load", () => document.querySelector(".form-row .errorlist")?.scrollIntoView({ block: "center" }));
