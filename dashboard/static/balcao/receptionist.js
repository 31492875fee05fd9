// Choosing a provider fills in its address.
document.addEventListener("change", ({ target }) => {
  if (!target.dataset.fills) return;
  const address = target.form.elements[target.dataset.fills];
  address.value = target.value.startsWith("http") ? target.value : "";
});

// The test's verdicts give way to a line of progress, so that an old one is never taken for the new.
function showInPlaceOfVerdicts(text) {
  const line = Object.assign(document.createElement("p"), { className: "b-item b-subtle", textContent: text });
  document.getElementById("model-verdicts").replaceChildren(line);
}

const test = document.getElementById("test-models");
test.addEventListener("htmx:beforeRequest", () => showInPlaceOfVerdicts(test.dataset.waiting));
test.addEventListener("htmx:afterRequest", ({ detail }) => detail.successful || showInPlaceOfVerdicts(test.dataset.failed));
