// A long list of checkboxes gets a search box, and buttons that tick or clear what the search leaves.
(() => {
  const LONG = 12;
  const fold = (text) => text.normalize("NFD").replace(/\p{M}/gu, "").toLowerCase();

  function addSearch(list, boxes) {
    const frame = document.getElementById("checkbox-search").content.firstElementChild.cloneNode(true);
    const search = frame.querySelector("input");
    const rows = boxes.map((box) => ({ box, row: box.closest("label").parentNode, text: fold(box.closest("label").textContent) }));
    const count = () => (frame.querySelector("[role=status]").textContent = `${boxes.filter((box) => box.checked).length} / ${boxes.length}`);
    list.replaceWith(frame);
    frame.append(list);
    // Heard on its way down and stopped there, or the theme would take a search for an unsaved change.
    frame.addEventListener("input", (event) => {
      if (event.target !== search) return;
      event.stopPropagation();
      const words = fold(search.value).split(/\s+/);
      rows.forEach(({ row, text }) => (row.hidden = !words.every((word) => text.includes(word))));
    }, { capture: true });
    search.addEventListener("keydown", (event) => event.key === "Enter" && event.preventDefault());
    frame.addEventListener("click", ({ target }) => {
      if (!target.dataset.ticks) return;
      rows.filter(({ row }) => !row.hidden).forEach(({ box }) => (box.checked = target.dataset.ticks === "all"));
      boxes[0].dispatchEvent(new Event("input", { bubbles: true }));
    });
    list.addEventListener("input", count);
    count();
  }

  document.addEventListener("DOMContentLoaded", () => {
    const boxes = [...document.querySelectorAll(".form-row label > input[type=checkbox][value]")];
    for (const list of new Set(boxes.map((box) => box.closest("div[id]")))) {
      const own = boxes.filter((box) => list.contains(box));
      if (own.length >= LONG && own.every((box) => box.name === own[0].name)) addSearch(list, own);
    }
  });

  // Django refuses a form with over 1,000 fields, so the ticks of one list are sent as one.
  document.addEventListener("formdata", ({ target, formData }) => {
    for (const name of new Set([...target.querySelectorAll("[data-packed]:checked")].map((box) => box.name))) {
      formData.set(name, formData.getAll(name).join());
    }
  });
})();
