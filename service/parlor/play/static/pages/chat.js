// Talk at the table. It has its own panel, since trading would sweep it out of the record.

import { get, post } from "../core/api.js";
import { h, redraw } from "../core/dom.js";
import { complain } from "../core/notices.js";

export class Chat {
  #live;
  #text = "";
  #sending = false;

  /** The stream brings the recent messages, and the list those that came before. */
  constructor(live) {
    this.#live = live;
    const keep = ({ items }) => items.forEach((said) => live.messages.set(said.event_id, said));
    get(`matches/${live.match.id}/messages`, { limit: 100 }).then(keep, complain).then(redraw);
  }

  draw() {
    const { match, messages } = this.#live;
    const own = match.seats.find(({ seat }) => seat === match.you);
    const company = match.seats.some(({ bot, seat }) => !bot && seat !== match.you);
    const mayTalk = own && !own.left && company && match.status !== "cancelled";
    if (!mayTalk && !messages.size) return null;
    const line = ([key, { player_id, text }]) => {
      const speaker = match.seats.find((seat) => seat.player_id === player_id);
      return h("li", { key }, h("bdi", speaker?.name ?? "One who left"), ": ", h("span", text));
    };
    // A message that was erased, or that the viewer has muted, comes with no text.
    const said = [...messages].filter(([, { text }]) => text).sort(([a], [b]) => b - a);
    return h(
      "section.paper.chat",
      { "aria-label": "Table talk" },
      h("h2", "Table talk"),
      mayTalk && this.#form(),
      h("ol.log", { "aria-live": "polite" }, said.map(line)),
    );
  }

  #form() {
    const box = {
      text: this.#text,
      oninput: ({ target }) => (this.#text = target.value),
      maxlength: 500,
      autocomplete: "off",
      "aria-label": "Your message",
    };
    return h("form.line", { onsubmit: this.#say }, h("input", box), h("button.button", "Say"));
  }

  #say = async () => {
    const [live, text] = [this.#live, this.#text];
    if (this.#sending || !text.trim()) return;
    this.#sending = true;
    try {
      live.accept(await post(`matches/${live.match.id}/messages`, { text }));
      if (this.#text.startsWith(text)) this.#text = this.#text.slice(text.length);
    } finally {
      this.#sending = false;
    }
  };
}
