const filters = document.getElementById("coverage-filters");
filters.addEventListener("change", ({ target }) => target.matches("select") && filters.requestSubmit());

const grid = document.getElementById("coverage");
const unsaved = document.getElementById("unsaved");

if (grid && unsaved) {
  const form = document.getElementById("ticks_form");
  const boxesIn = (part) => [...part.querySelectorAll("input[value]")];
  const inColumn = (part, index) => [...part.rows].flatMap((row) => boxesIn(row.cells[index]));
  const REACH = {
    row: (cell) => boxesIn(cell.parentNode),
    group: (cell) => boxesIn(cell.closest("tbody")),
    part: (cell) => inColumn(cell.closest("tbody"), cell.cellIndex),
    column: (cell) => inColumn(cell.closest("table"), cell.cellIndex),
  };
  const boxes = boxesIn(grid);
  const toggles = new Map([...grid.querySelectorAll("[data-toggles]")].map((toggle) => [toggle, REACH[toggle.dataset.toggles](toggle.closest("td, th"))]));
  let isSaving = false;

  function update() {
    for (const [toggle, own] of toggles) {
      const ticked = own.filter((box) => box.checked).length;
      Object.assign(toggle, { checked: ticked === own.length, indeterminate: ticked > 0 && ticked < own.length });
    }
    const changed = boxes.filter((box) => box.parentNode.classList.toggle("b-changed", box.checked !== box.defaultChecked));
    form.ticks.value = changed.map((box) => `${box.value}:${Number(box.checked)}`).join(" ");
    unsaved.textContent = changed.length ? `${unsaved.dataset.text} ${changed.length}` : "";
  }

  grid.addEventListener("change", ({ target }) => {
    toggles.get(target)?.forEach((box) => (box.checked = target.checked));
    update();
  });

  // The grid is one stop for the Tab key, and the arrows move within it.
  const STEPS = { ArrowUp: [-1, 0], ArrowDown: [1, 0], ArrowLeft: [0, -1], ArrowRight: [0, 1] };
  let stop = grid.querySelector("input");
  grid.querySelectorAll("input").forEach((box) => (box.tabIndex = box === stop ? 0 : -1));
  grid.querySelectorAll("a").forEach((link) => (link.tabIndex = -1));
  grid.addEventListener("focusin", ({ target }) => {
    if (!target.matches("input")) return;
    stop.tabIndex = -1;
    (stop = target).tabIndex = 0;
  });
  grid.addEventListener("keydown", (event) => {
    const cell = event.target.closest("td, th");
    if (event.key === "Enter") cell?.querySelector("a")?.click();
    if (!cell || !STEPS[event.key]) return;
    event.preventDefault();
    const [down, right] = STEPS[event.key];
    cell.closest("table").rows[cell.parentNode.rowIndex + down]?.cells[cell.cellIndex + right]?.querySelector("input")?.focus();
  });

  form.addEventListener("submit", () => (isSaving = true));
  window.addEventListener("beforeunload", (event) => form.ticks.value && !isSaving && event.preventDefault());
  window.addEventListener("pageshow", () => {
    isSaving = false;
    update();
  });
}
