// The message box. Enter fixes a send's text, mode, file and chat, and it stays on screen until the server has it.
(() => {
  const composer = document.getElementById("composer");
  if (!composer) return;
  const [box, tray, leaving] = [composer.text, document.getElementById("unsent"), document.getElementById("leaving")];
  const alert = composer.querySelector("[role=alert]");
  const says = tray.dataset;
  const RETRY_MS = 3000;
  const STALLED_MS = 30000;
  let sends = [];
  let current = null;
  let destination = null; // a link that was clicked while something was on its way

  const onTheirWay = () => sends.filter((send) => !send.problem);

  function attach(file) {
    const chosen = new DataTransfer();
    if (file) chosen.items.add(file);
    composer.file.files = chosen.files;
    box.required = !file;
    composer.querySelector(".b-attached").hidden = !file;
    composer.querySelector(".b-attached span").textContent = file?.name ?? "";
  }

  function add(send) {
    send.bubble = tray.appendChild(document.getElementById("unsent-bubble").content.firstElementChild.cloneNode(true));
    send.bubble.classList.toggle("b-note", send.mode === "note");
    send.bubble.querySelector(".b-author").hidden = send.mode !== "note";
    send.bubble.querySelector(".b-text").textContent = [send.fileName, send.text].filter(Boolean).join("\n");
    send.bubble.addEventListener("click", ({ target }) => actions[target.dataset.action]?.(send));
    sends.push(send);
    show(send, send.problem);
  }

  // A send with a problem waits for its writer. It never returns to the box by itself, which may be in another mode.
  function show(send, problem = "", progress = says.sending) {
    send.problem = problem;
    send.bubble.classList.toggle("b-stopped", Boolean(problem));
    send.bubble.querySelector("[role=status]").textContent = problem || progress;
    send.bubble.querySelector("[data-action=retry]").hidden = Boolean(send.isRefused || (send.fileName && !send.file));
    if (problem) setDestination(null);
  }

  function remove(send) {
    sends = sends.filter((other) => other !== send);
    send.bubble.remove();
  }

  function setDestination(url) {
    destination = url;
    leaving.hidden = !url;
    leaving.querySelector("a").href = url ?? "";
  }

  function sendNext() {
    const kept = sends.map(({ id, text, mode, fileName, isRefused, problem }) => ({ id, text, mode, fileName, isRefused, problem }));
    if (kept.length) sessionStorage[says.key] = JSON.stringify(kept);
    else delete sessionStorage[says.key];
    if (current) return;
    [current] = onTheirWay();
    if (current) deliver(current);
    else if (destination) location.assign(destination);
  }

  // Every attempt carries the same id, so the server stores once what it answered into a cut connection.
  async function deliver(send) {
    const values = { _clinic: composer._clinic.value, _once: send.id, text: send.text, mode: send.mode };
    if (send.file) values.file = send.file;
    const attempt = new AbortController();
    const listen = (name, listener) => send.bubble.addEventListener(name, listener, { signal: attempt.signal });
    let answer, watchdog;
    const watch = () => {
      clearTimeout(watchdog);
      watchdog = setTimeout(() => htmx.trigger(send.bubble, "htmx:abort"), STALLED_MS);
    };
    listen("htmx:beforeSend", ({ detail }) => {
      answer = detail.xhr;
      answer.upload.addEventListener("progress", ({ loaded, total }) => {
        send.bubble.querySelector("progress").value = loaded / total;
        watch();
      });
    });
    watch();
    const headers = { "X-CSRFToken": composer.csrfmiddlewaretoken.value };
    await htmx.ajax("post", composer.action, { source: send.bubble, target: "#messages", values, headers }).catch(() => {});
    clearTimeout(watchdog);
    attempt.abort();

    if (answer.status === 200 && !answer.getResponseHeader("HX-Refresh")) remove(send);
    else if (answer.status) {
      send.isRefused = answer.status === 400;
      show(send, send.isRefused ? answer.responseText : says.unconfirmed);
    } else if (!send.problem) {
      show(send, "", says.offline);
      await new Promise((resume) => setTimeout(resume, RETRY_MS));
    }
    current = null;
    sendNext();
  }

  const actions = {
    stop(send) {
      show(send, says.unconfirmed);
      htmx.trigger(send.bubble, "htmx:abort");
      sendNext();
    },
    retry(send) {
      show(send);
      sendNext();
    },
    edit(send) {
      const isBusy = box.value.trim() || composer.file.files.length;
      alert.textContent = isBusy ? says.busy : "";
      if (isBusy) return;
      composer.querySelector(`[name=mode][value="${send.mode}"]`)?.click();
      box.value = send.text;
      attach(send.file);
      box.focus();
      actions.discard(send);
    },
    discard(send) {
      remove(send);
      sendNext();
    },
  };

  composer.addEventListener("submit", (event) => {
    event.preventDefault();
    const [file] = composer.file.files;
    if (!box.value.trim() && !file) return;
    const mode = composer.querySelector("[name=mode]:checked")?.value ?? "";
    add({ id: crypto.getRandomValues(new Uint32Array(4)).join("-"), text: box.value, mode, file, fileName: file?.name });
    box.value = alert.textContent = "";
    attach(null);
    document.querySelector(".b-scroller").scrollTop = 0;
    sendNext();
  });

  // Leaving the page would cut an upload. A link waits for it, and for any other way out the browser asks.
  addEventListener("click", (event) => {
    const link = event.target.closest("a[href]");
    if (!link || link.target || event.defaultPrevented || event.ctrlKey || event.metaKey || !onTheirWay().length) return;
    event.preventDefault();
    setDestination(link.href);
  });
  leaving.querySelector("a").addEventListener("click", () => setTimeout(setDestination, 0, null));
  box.addEventListener("input", () => setDestination(null));
  addEventListener("beforeunload", (event) => {
    if (onTheirWay().length || sends.some((send) => send.file)) event.preventDefault();
  });

  composer.addEventListener("change", (event) => {
    if (event.target !== composer.file) return;
    event.stopPropagation(); // Unfold takes every file field for its own widget
    const [file] = composer.file.files;
    const isTooLarge = file?.size > composer.file.dataset.megabytes * 2 ** 20;
    alert.textContent = isTooLarge ? composer.file.dataset.tooLarge : "";
    attach(isTooLarge ? null : file);
    box.focus();
  }, { capture: true });

  composer.querySelector(".b-attached button").addEventListener("click", () => attach(null));

  document.addEventListener("keydown", (event) => {
    if (event.key !== "Enter" || event.shiftKey || event.isComposing || event.target !== box) return;
    event.preventDefault();
    if (box.value.trim() || composer.file.files.length) composer.requestSubmit();
  });

  for (const send of JSON.parse(sessionStorage[says.key] ?? "[]")) {
    add({ ...send, problem: send.isRefused ? send.problem : send.fileName ? says.fileLost : says.unconfirmed });
  }
})();
