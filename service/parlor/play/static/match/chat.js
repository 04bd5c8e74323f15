// The chat. It has its own panel, since a busy game's events would push it out of the record.

import { get, player, post } from "../core/api.js";
import { showProblem } from "../core/dialogs.js";
import { h, redraw } from "../core/dom.js";
import { readMarkOf } from "./read-marks.js";

export class Chat {
  #live;
  #text = "";
  /** It resolves when every message has been sent. They go one at a time, to keep their order. */
  #sending = Promise.resolve();
  /** By player id. A speaker keeps their name after giving up a seat in the lobby. */
  #names = new Map();
  #readUpTo;
  #loaded = false;

  /** The stream brings the recent messages, and the list those that came before. */
  constructor(live) {
    this.#live = live;
    this.#readUpTo = readMarkOf(live.match.id) ?? live.match.last_event_id;
    const keep = ({ items }) => {
      for (const said of items) live.messages.set(said.event_id, said);
      this.#loaded = true;
    };
    get(`matches/${live.match.id}/messages`, { limit: 100 }).then(keep, showProblem).then(redraw);
  }

  /** [event id, message], newest first. One that was erased or muted has no text. */
  get #said() {
    return [...this.#live.messages].filter(([, { text }]) => text).sort(([a], [b]) => b - a);
  }

  /** Whether anyone else is, or was, there to talk to. */
  get #hasCompany() {
    const { seats, you, status } = this.#live.match;
    const others = seats.some(({ player_id, seat }) => player_id && seat !== you);
    return you != null && others && status !== "cancelled";
  }

  get isShown() {
    return this.#hasCompany || this.#said.length > 0;
  }

  /** The event ids of the messages from others that have not been on screen. */
  get #unreadIds() {
    const isUnread = ([id, { player_id }]) => id > this.#readUpTo && player_id !== player()?.id;
    return this.#said.filter(isUnread).map(([id]) => id);
  }

  get unread() {
    return this.#unreadIds.length;
  }

  /** Until the messages have come, any event after the read mark may be one. */
  get firstUnreadId() {
    return this.#loaded ? (this.#unreadIds.at(-1) ?? Infinity) : this.#readUpTo + 1;
  }

  markRead() {
    this.#readUpTo = Math.max(this.#readUpTo, this.#said[0]?.[0] ?? 0);
  }

  draw() {
    for (const { player_id, name } of this.#live.match.seats) this.#names.set(player_id, name);
    if (!this.isShown) return null;
    const line = ([key, { player_id, text }]) =>
      h(
        "li",
        { key },
        h("bdi", this.#names.get(player_id) ?? "One who left"),
        ": ",
        h("span", text),
      );
    return h(
      "section.paper.chat",
      { "aria-label": "Table talk" },
      h("h2", "Table talk"),
      this.#hasCompany && this.#form(),
      h("ol.log", { "aria-live": "polite", tabindex: 0 }, this.#said.map(line)),
    );
  }

  #form() {
    const { status, seats, you } = this.#live.match;
    if (status === "playing" && seats[you].left) {
      return h("p.quiet", "You can talk again once the match is over.");
    }
    const box = {
      text: this.#text,
      oninput: ({ target }) => (this.#text = target.value),
      maxlength: 500,
      autocomplete: "off",
      "aria-label": "Your message",
    };
    return h("form.line", { onsubmit: this.#say }, h("input", box), h("button.button", "Say"));
  }

  /** The box is emptied at once, so a second press sends nothing and the next message can follow. */
  #say = () => {
    const text = this.#text;
    if (!text.trim()) return;
    this.#text = "";
    this.#sending = this.#sending.then(() => this.#send(text)).then(redraw);
  };

  /** A message that is refused goes back in the box. */
  async #send(text) {
    try {
      this.#live.accept(await post(`matches/${this.#live.match.id}/messages`, { text }));
    } catch (problem) {
      this.#text = `${text} ${this.#text}`.trim();
      showProblem(problem);
    }
  }
}
