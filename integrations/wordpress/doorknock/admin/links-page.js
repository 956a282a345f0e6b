// Drives the background work while the list is open, and shows its results.
(async () => {
  const PAUSE_MS = 5000;
  const status = document.querySelector(".doorknock-status[data-busy]");
  if (!status) return;

  // A reload would take away a notice, what was typed, or the row under the pointer.
  const isInUse = () =>
    document.querySelector(".doorknock tbody, .doorknock-notice:not(.inline), .doorknock input:focus") !== null;

  for (let busy = true; busy; await new Promise((resolve) => setTimeout(resolve, PAUSE_MS))) {
    if (document.hidden) continue;
    const progress = await wp.apiFetch({ path: "/doorknock/v1/work", method: "POST" }).catch(() => null);
    if (!progress) return;
    busy = progress.busy;
    if (progress.version === status.dataset.version) continue;
    if (!isInUse()) return location.reload();
    status.querySelector(".doorknock-news").hidden = false;
  }
})();
