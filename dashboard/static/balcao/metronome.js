// A worker, because browsers slow a background tab's own timers to one a minute, and the sound would come late.
setInterval(() => postMessage("tick"), 1000);
