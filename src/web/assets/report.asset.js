// Keeps a running check's report up to date, and adds the copy button. The page works without it.

const live = document.getElementById("live");

/** Changes only what differs, so that the focus, a selection and the scroll position all stay. */
function morph(shown, fresh) {
  if (shown.isEqualNode(fresh)) return;
  if (shown.nodeType !== Node.ELEMENT_NODE) return shown.replaceData(0, shown.length, fresh.data);
  for (const name of shown.getAttributeNames()) if (!fresh.hasAttribute(name)) shown.removeAttribute(name);
  for (const { name, value } of fresh.attributes) shown.setAttribute(name, value);

  const [old, wanted] = [byKey(shown), byKey(fresh)];
  for (const [key, node] of old) if (!wanted.has(key)) node.remove();
  for (const [index, [key, node]] of [...wanted].entries()) {
    const twin = old.get(key);
    if (twin) morph(twin, node);
    const there = shown.childNodes[index] ?? null;
    if (there !== twin) shown.insertBefore(twin ?? node, there);
  }
}

function byKey(parent) {
  return new Map([...parent.childNodes].map((node, index) => [node.dataset?.key ?? node.nodeName + index, node]));
}

async function refresh() {
  const response = await fetch(location.href);
  if (response.status === 404) return location.reload();
  if (!response.ok) return;
  const page = new DOMParser().parseFromString(await response.text(), "text/html");
  document.title = page.title;
  morph(live, page.getElementById("live"));
}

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
