// A click counts only for what its user aimed at, though a live list or a reload may put something else there.
(() => {
  const CONTROLS = "[data-steady] :is(a[href], button), button[form=buttons]";
  const REACTION_MS = 800;
  const AIMING_MS = 1500;
  const LONGEST_HOLD_MS = 4000;
  const nameOf = (control) => `${control.getAttribute("formaction") ?? control.pathname ?? control.id} ${control.value ?? ""}`;
  const placeOf = (control) => ({ name: nameOf(control), ...control.getBoundingClientRect().toJSON() });
  const holds = (place, { clientX: x, clientY: y }) => place.left <= x && x <= place.right && place.top <= y && y <= place.bottom;

  let earlier = { places: [], until: 0 }; // where the controls were before the last change
  let resting = null; // the control on which the mouse last stopped
  let aimed = { at: 0 };
  let heldSince = 0;
  let typedAt = 0;
  let restore;

  function notePointer(event) {
    const control = event.target.closest(CONTROLS);
    aimed = { at: Date.now(), target: event.target };
    if (event.type === "pointermove") resting = control && event.pointerType === "mouse" ? placeOf(control) : null;
  }
  for (const name of ["pointermove", "pointerdown"]) addEventListener(name, notePointer);
  addEventListener("scroll", ({ target }) => target.contains(aimed.target ?? null) && (resting = null), { capture: true });

  // Someone who is searching expects the list to change.
  addEventListener("input", ({ target }) => {
    if (target.type === "search") [typedAt, resting, earlier.until] = [Date.now(), null, 0];
  });

  // An update waits for someone who is typing in its list, and briefly for someone who is aiming at it.
  document.addEventListener("htmx:beforeSwap", ({ detail }) => {
    const list = detail.target;
    if (detail.requestConfig.elt !== list) return;
    if (!detail.shouldSwap || !list.matches("[data-steady]") || Date.now() - typedAt < AIMING_MS) return;
    const focused = list.contains(document.activeElement) ? document.activeElement : null;
    const isAiming = list.contains(aimed.target ?? null) && Date.now() - aimed.at < AIMING_MS;
    heldSince = isAiming ? heldSince || Date.now() : 0;
    if (Date.now() - heldSince < LONGEST_HOLD_MS || focused?.value && focused.matches("input") || document.querySelector(".b-sending")) {
      detail.shouldSwap = false;
      htmx.trigger(list, "steady:held");
      return;
    }
    heldSince = 0;
    const places = [...document.querySelectorAll(CONTROLS)].map(placeOf);
    const folded = [...list.querySelectorAll("details[id]:not([open])")].map(({ id }) => id);
    restore = () => {
      earlier = { places, until: Date.now() + REACTION_MS };
      folded.forEach((id) => document.getElementById(id)?.removeAttribute("open"));
      if (focused) [...list.querySelectorAll("a, button")].find((each) => nameOf(each) === nameOf(focused))?.focus({ preventScroll: true });
    };
  }, { capture: true });

  document.addEventListener("htmx:afterSwap", ({ target }) => {
    if (!target.matches("[data-steady]")) return;
    restore?.();
    restore = null;
  });

  addEventListener("click", (event) => {
    const control = event.target.closest(CONTROLS);
    if (!control) return;
    const known = [resting, ...(Date.now() < earlier.until ? earlier.places : [])];
    if (event.detail && known.some((place) => place && holds(place, event) && place.name !== nameOf(control))) {
      event.preventDefault();
      event.stopPropagation();
      resting = null;
      const notice = document.getElementById("moved");
      notice.hidden = false;
      setTimeout(() => (notice.hidden = true), 4000);
    } else if (control.form?.id === "buttons") {
      const row = control.closest("[data-row]");
      const pressed = { page: location.pathname, place: placeOf(control), scrollY, row: row?.dataset.row, top: row?.getBoundingClientRect().top };
      sessionStorage.pressed = JSON.stringify(pressed);
    }
  }, { capture: true });

  // A button reloads its page. Its row comes back to the same place, unless there is a warning to read at the top.
  addEventListener("DOMContentLoaded", () => {
    const pressed = JSON.parse(sessionStorage.pressed ?? "null");
    delete sessionStorage.pressed;
    if (!pressed) return;
    earlier = { places: [pressed.place], until: Date.now() + REACTION_MS };
    if (pressed.page !== location.pathname || document.querySelector("[data-has-warning]")) return;
    const row = document.querySelector(`[data-row="${pressed.row}"]`);
    scrollTo(0, row ? scrollY + row.getBoundingClientRect().top - pressed.top : pressed.scrollY);
  });
})();
