/** Changes only what differs, so that the focus, a selection, an open <details> and the scroll position all stay. */
export function morph(shown, fresh) {
  if (shown.isEqualNode(fresh)) return;
  if (shown.nodeType !== Node.ELEMENT_NODE) return shown.replaceData(0, shown.length, fresh.data);
  for (const name of shown.getAttributeNames()) {
    if (!fresh.hasAttribute(name) && name !== "open") shown.removeAttribute(name);
  }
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

/** A node without a key of its own goes by its place among its like, so that a new notice moves nothing else. */
function byKey(parent) {
  const seen = new Map();
  const keyOf = (node) => {
    const kind = node.dataset?.key ?? `${node.nodeName} ${node.getAttribute?.("id")} ${node.classList?.[0]}`;
    seen.set(kind, (seen.get(kind) ?? 0) + 1);
    return `${kind} ${seen.get(kind)}`;
  };
  return new Map([...parent.childNodes].map((node) => [keyOf(node), node]));
}
