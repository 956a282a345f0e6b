// Makes the app quicker: forms and searches answer in place, and waiting pages keep themselves up to date.
// Every page works without it.

import { morph } from "./morph.asset.js";

const TYPING_PAUSE_MS = 250;
const NOTICE_MS = 8000;

/** Counts what the user has asked for, so that a slow reply never overwrites a later one. */
let turn = 0;
let isPosting = false;
let [refreshTimer, searchTimer, noticeTimer] = [];

async function load(url, options) {
  const response = await fetch(url, options);
  return { response, page: new DOMParser().parseFromString(await response.text(), "text/html") };
}

async function post(form, submitter) {
  const [action, body] = [
    submitter?.getAttribute("formaction") ?? form.getAttribute("action"),
    new FormData(form, submitter),
  ];
  isPosting = true;
  turn++;
  submitter?.setAttribute("aria-busy", "true");
  try {
    const { response, page } = await load(action, { method: "POST", body });
    const isElsewhere = response.redirected && new URL(response.url).pathname !== location.pathname;
    if (response.redirected) history[isElsewhere ? "pushState" : "replaceState"](null, "", response.url);
    if (response.ok) {
      form.reset();
      form.closest("details")?.removeAttribute("open");
    }
    show(page, isElsewhere);
  } catch {
    // The form keeps its one-time value, so sending it again does nothing twice.
    announce("We could not be reached. Check your connection, and try again.");
  } finally {
    isPosting = false;
    submitter?.removeAttribute("aria-busy");
    refreshLater();
  }
}

function show(page, isElsewhere) {
  document.title = page.title;
  if (isElsewhere) {
    document.body.replaceWith(page.body);
    scrollTo(0, 0);
  } else morph(document.body, page.body);
  const focusIsLost = !document.activeElement?.checkVisibility() || document.activeElement === document.body;
  const next = document.querySelector("[autofocus]") ?? (focusIsLost && document.getElementById("told"));
  if (next) next.focus({ preventScroll: next.id === "told" });
  dismissLater();
}

function announce(text) {
  const notice = Object.assign(document.createElement("p"), { className: "notice broken", textContent: text });
  document.getElementById("told").replaceChildren(notice);
}

function dismissLater() {
  clearTimeout(noticeTimer);
  noticeTimer = setTimeout(() => document.querySelector("#told .ok")?.remove(), NOTICE_MS);
}

/** Shows `url`'s live part in place of this page's. */
async function refresh(url) {
  const mine = ++turn;
  try {
    const { response, page } = await load(url, { headers: { "x-refresh": "1" } });
    if (mine !== turn) return;
    if (response.redirected || response.status === 404) return location.assign(url);
    if (!response.ok) return;
    history.replaceState(null, "", url);
    document.title = page.title;
    morph(document.getElementById("live"), page.getElementById("live"));
  } catch {
    // After a lost connection, the next round tries again.
  } finally {
    refreshLater();
  }
}

function refreshLater() {
  clearTimeout(refreshTimer);
  const seconds = document.getElementById("live")?.dataset.refreshSeconds;
  if (!seconds) return;
  refreshTimer = setTimeout(
    () => (document.hidden || isPosting ? refreshLater() : refresh(location.href)),
    seconds * 1000,
  );
}

addEventListener("submit", (event) => {
  const { target: form, submitter } = event;
  if (form.method !== "post") return;
  event.preventDefault();
  if (!isPosting) post(form, submitter);
});

addEventListener("input", ({ target }) => {
  if (target.type !== "search") return;
  clearTimeout(searchTimer);
  clearTimeout(refreshTimer);
  const query = new URLSearchParams([...new FormData(target.form)].filter(([, value]) => value));
  searchTimer = setTimeout(() => refresh(`${location.pathname}?${query}`), TYPING_PAUSE_MS);
});

addEventListener("click", async (event) => {
  const { target } = event;
  // By a double click's second half, the first may have put another button under the pointer.
  if (event.detail > 1 && target.closest("button")) return event.preventDefault();
  for (const menu of document.querySelectorAll(".menu[open]")) menu.open = menu.contains(target);
  if (target.matches("[data-print]")) print();
  if (target.matches("[data-select-all]")) {
    for (const box of target.form.elements) if (box.name === "url") box.checked = target.checked;
  }
  if (target.matches("[data-copy]")) {
    await navigator.clipboard.writeText(target.dataset.copy);
    target.textContent = "Copied";
  }
});

addEventListener("keydown", (event) => {
  if (event.key === "Escape") document.querySelector(".menu[open]")?.removeAttribute("open");
});

addEventListener("popstate", () => location.hash || location.reload());

dismissLater();
refreshLater();
