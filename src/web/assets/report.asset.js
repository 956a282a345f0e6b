// Keeps a running check's report up to date, and adds the copy button. The page works without it.

import { morph } from "./morph.asset.js";

const live = document.getElementById("live");

async function refresh() {
  const response = await fetch(location.href);
  if (response.status === 404) return location.reload();
  if (!response.ok) return;
  const page = new DOMParser().parseFromString(await response.text(), "text/html");
  document.title = page.title;
  morph(live, page.getElementById("live"));
  morph(document.querySelector(".report-heading"), page.querySelector(".report-heading"));
}

// Going back must ask the server again, since the report may no longer be shared.
addEventListener("pageshow", ({ persisted }) => persisted && location.reload());

const copy = document.getElementById("copy");
copy.hidden = !navigator.clipboard;
copy.addEventListener("click", async () => {
  await navigator.clipboard.writeText(document.getElementById("share-address").value);
  copy.textContent = "Copied";
});

while (live.dataset.refreshSeconds) {
  await new Promise((resolve) => setTimeout(resolve, live.dataset.refreshSeconds * 1000));
  // After a lost connection, the next round tries again.
  if (!document.hidden) await refresh().catch(() => {});
}
