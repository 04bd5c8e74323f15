// What interrupts the player: a refusal, or a question.

import { Problem } from "./api.js";
import { h, redraw } from "./dom.js";

const SHOWN_SECONDS = 8;
let complaint, fading, question;

export function complain(problem) {
  if (!(problem instanceof Problem)) return reportError(problem);
  complaint = problem.message;
  clearTimeout(fading);
  fading = setTimeout(() => {
    complaint = null;
    redraw();
  }, SHOWN_SECONDS * 1000);
}

export function forgive() {
  complaint = null;
}

export function dismiss() {
  forgive();
  document.querySelector("dialog")?.close();
}

/** Open a dialog. It gives true after `yes`, once `accept(formData)` has succeeded. */
export function ask(asked) {
  forgive();
  return new Promise((answer) => {
    question = { ...asked, answer };
    redraw();
  });
}

export function dialogs() {
  const alert = h("div.alert", { role: "alert" }, complaint && h("p", complaint));
  return question ? dialog(question, alert) : alert;
}

function dialog({ title, body, yes, no = "Cancel", accept, answer }, alert) {
  async function onsubmit({ target: form }) {
    await accept?.(new FormData(form));
    form.parentNode.close("yes");
  }
  function onclose({ target }) {
    question = complaint = null;
    answer(target.returnValue === "yes");
  }
  const close = ({ target }) => target.closest("dialog").close();
  return h(
    "dialog.paper",
    { "aria-label": title, created: (element) => element.showModal(), onclose },
    h(
      "form",
      { onsubmit },
      h("h2", title),
      body,
      h(
        "div.buttons",
        yes && h("button.button.primary", yes),
        h("button.button", { type: "button", onclick: close }, no),
      ),
    ),
    alert,
  );
}
