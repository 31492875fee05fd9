// Copies the Pix code. The button is hidden in the page, since it does nothing without this script.
const [code, button, said] = ["pix", "copy-pix", "pix-copied"].map((id) => document.getElementById(id));

button.hidden = false;
button.addEventListener("click", async () => {
  code.select();
  code.setSelectionRange(0, code.value.length); // iOS ignores select()
  // The older call goes first: another site's frame, or a page without HTTPS, may not use navigator.clipboard.
  if (!document.execCommand("copy")) await navigator.clipboard.writeText(code.value);
  button.focus();
  said.textContent = said.dataset.text;
});
