// Warns of broken links in the block editor. It never keeps a post from being published.
(() => {
  const { lastFix, warns } = window.doorknockEditor;
  const { createElement: element, Fragment, useEffect, useState } = wp.element;
  const { Button, Notice, Spinner } = wp.components;
  const { __, _n, sprintf } = wp.i18n;

  // Lets a save keep the fixes that were made since this editor was opened.
  wp.apiFetch.use((options, next) =>
    next(options.path ? { ...options, headers: { ...options.headers, "X-Doorknock-Last-Fix": lastFix } } : options),
  );
  if (!warns) return;

  const editor = () => wp.data.select("core/editor");
  const isSecret = (select) => select("core/editor").getEditedPostVisibility() !== "public";

  async function checkLinks() {
    const path = `/doorknock/v1/drafts/${editor().getCurrentPostId()}`;
    const data = { content: editor().getEditedPostContent() };
    return wp.apiFetch({ path, method: "POST", data }).catch((error) => ({ failure: error.message }));
  }

  function describe({ failure, broken, total, pending }) {
    /* translators: %s: An error message. */
    if (failure) return sprintf(__("The links could not be checked. %s", "doorknock"), failure);
    const count = broken.length;
    /* translators: %d: A number. */
    const found = sprintf(_n("%d link is broken.", "%d links are broken.", count, "doorknock"), count);
    /* translators: %d: A number. */
    const open = sprintf(
      _n("%d link has no result yet.", "%d links have no result yet.", pending, "doorknock"),
      pending,
    );
    if (count > 0 || pending > 0) return [count > 0 && found, pending > 0 && open].filter(Boolean).join(" ");
    return total > 0 ? __("No broken links were found.", "doorknock") : __("There are no links.", "doorknock");
  }

  function Result({ result }) {
    const isClear = result.broken?.length === 0 && result.pending === 0;
    const items = (result.broken ?? []).map(({ url, message }) =>
      element("p", { key: url, style: { overflowWrap: "anywhere" } }, element("strong", null, url), " ", message),
    );
    const notice = element(Notice, { status: isClear ? "success" : "warning", isDismissible: false }, describe(result));
    return element("div", { style: { marginBottom: 12 } }, notice, element("div", { style: { marginTop: 12 } }, items));
  }

  function Check({ startsAtOnce }) {
    const [result, setResult] = useState(null);
    const [isChecking, setChecking] = useState(false);
    async function check() {
      setChecking(true);
      setResult(await checkLinks());
      setChecking(false);
    }
    useEffect(() => void (startsAtOnce && check()), []);
    if (isChecking) return element("p", null, element(Spinner), __("Checking links…", "doorknock"));
    const button = element(Button, { variant: "secondary", onClick: check }, __("Check links", "doorknock"));
    return element(Fragment, null, result && element(Result, { result }), button);
  }

  /** An update has no panel before it, and that of a first publishing can be switched off. */
  function useWarningAfterSave(isOff) {
    const savedAt = wp.data.useSelect((select) => {
      const { status, modified } = select("core/editor").getCurrentPost();
      return status === "publish" || status === "future" ? modified : null;
    });
    const [openedAt] = useState(savedAt);
    useEffect(() => {
      if (isOff || !savedAt || savedAt === openedAt || !editor().didPostSaveRequestSucceed()) return;
      checkLinks().then((result) => {
        const notices = wp.data.dispatch("core/notices");
        if (!result.broken?.length) return notices.removeNotice("doorknock");
        const urls = result.broken.slice(0, 5).map(({ url }) => url);
        notices.createWarningNotice(`${describe(result)} ${urls.join(", ")}`, { id: "doorknock" });
      });
    }, [savedAt]);
  }

  function Panels() {
    // WordPress 6.6 moved the panels.
    const { PluginPrePublishPanel, PluginDocumentSettingPanel } = wp.editor.PluginPrePublishPanel
      ? wp.editor
      : wp.editPost;
    const isOff = wp.data.useSelect(isSecret);
    useWarningAfterSave(isOff);
    if (isOff) return null;
    const title = __("Links", "doorknock");
    return element(
      Fragment,
      null,
      element(PluginPrePublishPanel, { title, initialOpen: true }, element(Check, { startsAtOnce: true })),
      element(PluginDocumentSettingPanel, { title, name: "links" }, element(Check)),
    );
  }

  wp.plugins.registerPlugin("doorknock", { render: Panels, icon: null });
})();
