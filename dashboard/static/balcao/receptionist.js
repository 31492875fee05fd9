// Choosing a provider fills in its address. Choosing "another" keeps one that was typed.
document.addEventListener("change", ({ target }) => {
  if (!target.dataset.fills) return;
  const address = target.form.elements[target.dataset.fills];
  // A key left with no address would go to OpenAI.
  if (!target.value) target.form.elements[target.dataset.fills.replace("base_url", "api_key")].value = "";
  const isTyped = ![...target.options].some(({ value }) => value === address.value);
  if (target.value !== "another") address.value = target.value;
  else if (!isTyped) address.value = "";
});

// The test's verdicts give way to a line of progress, so that an old one is never taken for the new.
function showInPlaceOfVerdicts(text) {
  const line = Object.assign(document.createElement("p"), { className: "b-item b-subtle", textContent: text });
  document.getElementById("model-verdicts").replaceChildren(line);
}

const test = document.getElementById("test-models");
test.addEventListener("htmx:beforeRequest", () => showInPlaceOfVerdicts(test.dataset.waiting));
test.addEventListener("htmx:afterRequest", ({ detail }) => detail.successful || showInPlaceOfVerdicts(test.dataset.failed));
