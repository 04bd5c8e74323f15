// Beyond Tab and Enter: arrows move along a row of pieces, and a letter presses its button.

const STEPS = { ArrowLeft: -1, ArrowUp: -1, ArrowRight: 1, ArrowDown: 1 };

export function listenForKeys() {
  addEventListener("keydown", (event) => {
    const { key, target } = event;
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    if (target.closest("input, select, textarea, dialog")) return;
    const row = target.closest(".row");
    if (row && key in STEPS) {
      const pieces = [...row.querySelectorAll("button")];
      pieces.at((pieces.indexOf(target) + STEPS[key]) % pieces.length)?.focus();
      event.preventDefault();
    } else if (/^[a-z]$/i.test(key) && !event.repeat) {
      document.querySelector(`[aria-keyshortcuts=${key.toUpperCase()}]`)?.click();
    }
  });
}
