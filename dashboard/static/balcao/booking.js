// Shows a booking's page again once its state has changed, as when the code arrives on WhatsApp.
const { version, ms } = document.currentScript.dataset;
let asking = false;

async function look() {
  if (asking || document.hidden) return;
  asking = true;
  try {
    const answer = await fetch(`${location.pathname}/state`, { cache: "no-store", signal: AbortSignal.timeout?.(10000) });
    const hasChanged = answer.status === 404 || (answer.ok && (await answer.text()) !== version);
    // Not reload(), which would send again the form that led here.
    if (hasChanged) return location.replace(location.pathname + location.search);
  } catch {
    // The phone is offline for a moment, and the next look will do.
  }
  asking = false;
}

setInterval(look, Number(ms));
document.addEventListener("visibilitychange", look);
