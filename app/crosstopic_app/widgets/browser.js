// Three things that Streamlit and Plotly get wrong in the browser. Streamlit drops a script with a less-than sign.
if (!window.crosstopicMends) {
  window.crosstopicMends = true;

  // A field saves when it loses the focus. Escape closes a popover without that, which would drop what was typed.
  addEventListener("keydown", ({ key, target }) => {
    const isField = target.matches?.("textarea, input:not([role=combobox])");
    if (key === "Escape" && isField && target.closest("[data-testid=stPopoverBody]")) target.blur();
  }, true);

  // One action makes one entry in the history. Streamlit writes a new page's query and its path as two.
  let hasActed = false;
  for (const kind of ["pointerdown", "keydown"]) addEventListener(kind, () => { hasActed = true; }, true);
  addEventListener("popstate", () => { hasActed = false; });
  const push = history.pushState.bind(history);
  history.pushState = (...entry) => {
    hasActed ? push(...entry) : history.replaceState(...entry);
    hasActed = false;
  };

  // Plotly takes a click to be on the point last hovered over, and a finger does not hover.
  addEventListener("touchstart", ({ target, touches }) => {
    if (!target.closest?.(".js-plotly-plot")) return;
    const { clientX, clientY } = touches[0];
    target.dispatchEvent(new MouseEvent("mousemove", { clientX, clientY, bubbles: true }));
  }, { capture: true, passive: true });
}
