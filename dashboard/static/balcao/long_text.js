// The server refuses a form whose fields pass 1 MB, and takes far larger files.
const LONGEST_FIELD = 100_000;

document.addEventListener("formdata", ({ target, formData }) => {
  for (const { name, value } of target.querySelectorAll("[data-long-text]")) {
    if (value.length > LONGEST_FIELD) formData.set(name, new Blob([value]), `${name}.txt`);
  }
}, true);
