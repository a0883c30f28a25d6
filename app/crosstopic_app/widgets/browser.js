// Things that Streamlit and Plotly get wrong in the browser. Streamlit drops a script with a less-than sign.
if (!window.crosstopicMends) {
  window.crosstopicMends = true;

  // A field saves when it loses the focus. Escape closes a popover without that, which would drop what was typed.
  addEventListener("keydown", ({ key, target }) => {
    const isField = target.matches?.("textarea, input:not([role=combobox])");
    if (key === "Escape" && isField && target.closest("[data-testid=stPopoverBody]")) target.blur();
    // A download's button loses the focus while its file is made, and the dialog around it then hears no key.
    if (key === "Escape" && target === document.body) document.querySelector("[role=dialog] [aria-label=Close]")?.click();
  }, true);

  // One action makes one entry in the history. Streamlit writes a new page's query and its path as two.
  let hasActed = false;
  for (const kind of ["pointerdown", "keydown"]) addEventListener(kind, () => { hasActed = true; }, true);
  addEventListener("popstate", () => { hasActed = false; });
  const push = history.pushState.bind(history);
  history.pushState = (...entry) => {
    const [before, after] = [location.href, entry[2] ?? location.href].map((url) => new URL(url, location.href));
    // "More like this" replaces the list without leaving the page, so Streamlit would stay scrolled down.
    if (before.searchParams.get("like") !== after.searchParams.get("like") && !returning) page()?.scrollTo(0, 0);
    hasActed ? push(...entry) : history.replaceState(...entry);
    hasActed = false;
    shownAddress = location.href;
  };

  // Back returns to her place. The browser restores only the window's scroll, and here an element scrolls.
  const RETURN_MS = 20000; // for the page to be drawn, piece by piece
  const page = () => document.querySelector("[data-testid=stMain]");
  const places = new Map();
  let shownAddress = location.href;
  let returning = 0;
  const notePlace = () => returning || places.set(shownAddress, page()?.scrollTop ?? 0);
  const stopReturning = () => {
    clearInterval(returning);
    returning = 0;
  };
  for (const kind of ["pointerdown", "keydown", "wheel", "touchmove"]) {
    addEventListener(kind, stopReturning, { capture: true, passive: true });
  }
  // By the time that the address changes, Streamlit has already emptied the page.
  for (const kind of ["pointerdown", "keydown"]) addEventListener(kind, notePlace, true);
  addEventListener("popstate", () => {
    notePlace();
    stopReturning();
    shownAddress = location.href;
    const place = places.get(shownAddress);
    const end = performance.now() + RETURN_MS;
    // The tour scrolls to what it speaks of.
    if (place === undefined || new URLSearchParams(location.search).has("guide")) return;
    returning = setInterval(() => (performance.now() > end ? stopReturning() : page()?.scrollTo(0, place)), 100);
  }, true);

  // Plotly takes a click to be on the point last hovered over, and a finger does not hover.
  addEventListener("touchstart", ({ target, touches }) => {
    if (!target.closest?.(".js-plotly-plot")) return;
    const { clientX, clientY } = touches[0];
    target.dispatchEvent(new MouseEvent("mousemove", { clientX, clientY, bubbles: true }));
  }, { capture: true, passive: true });
}
