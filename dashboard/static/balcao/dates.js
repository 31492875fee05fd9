// A browser writes its date and time boxes in its own language, so 03/04 could be either month. Each box gets a text
// box in the page's language. The browser's own stays as the picker behind the icon, and holds the value that is sent.
(() => {
  const isPortuguese = document.documentElement.lang.startsWith("pt");
  const DAY = String.raw`(?:(\d{1,2})[/.-](\d{1,2})[/.-]|(\d\d)(\d\d))(\d{4})`;
  const CLOCK = String.raw`(\d{1,2})(?:[:h.]?(\d\d)|h)?\s*(?:([ap])\.?m?\.?)?`;
  const two = (number) => String(number).padStart(2, "0");

  function readDay([a, b, c, d, year]) {
    const [day, month] = isPortuguese ? [a ?? c, b ?? d] : [b ?? d, a ?? c];
    return `${year}-${two(month)}-${two(day)}`;
  }

  function readClock([hour, minute = 0, half]) {
    const isInHalf = half && hour <= 12;
    return `${two(isInHalf ? (hour % 12) + (half === "p" ? 12 : 0) : hour)}:${two(minute)}`;
  }

  function writeDay(value) {
    const [year, month, day] = value.split("-");
    return isPortuguese ? `${day}/${month}/${year}` : `${month}/${day}/${year}`;
  }

  function writeClock(value) {
    const [hour, minute] = value.split(":");
    return isPortuguese ? `${hour}:${minute}` : `${hour % 12 || 12}:${minute} ${hour < 12 ? "AM" : "PM"}`;
  }

  const KINDS = {
    date: { pattern: DAY, read: readDay, write: writeDay },
    time: { pattern: CLOCK, read: readClock, write: writeClock },
    "datetime-local": {
      pattern: String.raw`${DAY}[\s,]*${CLOCK}`,
      read: (parts) => `${readDay(parts)}T${readClock(parts.slice(5))}`,
      write: (value) => `${writeDay(value.slice(0, 10))} ${writeClock(value.slice(11))}`,
    },
  };

  function addTextBox(picker) {
    const kind = KINDS[picker.type];
    const frame = document.getElementById("dated").content.querySelector(`[data-kind=${picker.type}]`).cloneNode(true);
    const box = frame.querySelector("input");
    Object.assign(box, { className: picker.className, required: picker.required, disabled: picker.disabled });
    if (isPortuguese || picker.type === "date") box.inputMode = "numeric"; // digits alone are read too
    box.ariaLabel = picker.ariaLabel ?? picker.labels[0]?.textContent.trim();
    Object.assign(picker, { tabIndex: -1, ariaHidden: "true" });
    picker.replaceWith(frame);
    frame.append(picker);

    function show() {
      box.value = picker.value && kind.write(picker.value);
      box.setCustomValidity("");
    }

    box.addEventListener("input", () => {
      const typed = box.value.trim().toLowerCase();
      const parts = typed.match(`^${kind.pattern}$`);
      picker.value = parts ? kind.read(parts.slice(1)) : ""; // the browser empties a day that does not exist
      box.setCustomValidity(typed && !picker.value ? frame.dataset.invalid : "");
    });
    // Whoever listens hears of the picker only, and only once the text is complete.
    box.addEventListener("change", (event) => {
      event.stopPropagation();
      if (!box.validity.customError) picker.dispatchEvent(new Event("change", { bubbles: true }));
    });
    picker.addEventListener("change", show);
    picker.addEventListener("click", ({ clientX }) => {
      const isOnTheIcon = clientX >= picker.getBoundingClientRect().left; // and not on the field's label
      isOnTheIcon ? picker.showPicker() : box.focus();
    });
    show();
  }

  function addTextBoxes() {
    document.querySelectorAll(":not(.b-dated) > input:is([type=date], [type=time], [type=datetime-local])").forEach(addTextBox);
  }

  // The admin's forms skip the browser's checks, and a text that could not be read would be saved as an empty field.
  window.addEventListener("submit", (event) => {
    const unread = [...event.target.elements].find((field) => field.matches(".b-dated > *") && field.validity.customError);
    if (!unread) return;
    event.preventDefault();
    event.stopImmediatePropagation();
    unread.reportValidity();
  }, { capture: true });

  document.addEventListener("DOMContentLoaded", () => {
    addTextBoxes();
    new MutationObserver(addTextBoxes).observe(document.body, { childList: true, subtree: true });
  });
})();
