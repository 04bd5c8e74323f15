// What a game's layout is given: one Match, and the means to move in it.

import { get, post, routeOf } from "../core/api.js";
import { forgive } from "../core/notices.js";
import { range } from "../core/text.js";

export class Table {
  /** What the player has picked or typed. It outlives each update. */
  ui = {};
  #live;
  #sending = new Set();

  constructor(live, game) {
    this.#live = live;
    this.game = game;
  }

  /** Show the live Match, or one from its past. */
  show(match) {
    Object.assign(this, { match, view: match.view, you: match.you });
  }

  get seats() {
    return range(0, this.match.seat_count - 1);
  }

  /** The other seats, in the order of play from the viewer's left. */
  get others() {
    const { seats, you = -1 } = this;
    return [...seats.slice(you + 1), ...seats.slice(0, Math.max(you, 0))];
  }

  /** Whether the viewer holds a seat in a match that is going on. */
  get playing() {
    const { status, you } = this.#live.match;
    return status === "playing" && you != null && !this.occupant(you).left;
  }

  occupant = (seat) => this.match.seats.find((each) => each.seat === seat);
  isMe = (seat) => seat != null && seat === this.#live.match.you;
  name = (seat) => this.occupant(seat)?.name ?? `Seat ${seat + 1}`;
  /** As a sentence names the seat. */
  who = (seat) => (this.isMe(seat) ? "you" : this.name(seat));
  whose = (seat) => (this.isMe(seat) ? "your" : `${this.name(seat)}'s`);

  can = (action) => this.playing && this.match.actions.includes(action);
  listMoves = () => get(`${routeOf(this.match)}/moves`);

  /** A second tap, while the first is on its way, does nothing. */
  async act(action, body) {
    if (this.#sending.has(action)) return;
    this.#sending.add(action);
    forgive();
    try {
      this.#live.accept(await post(`${routeOf(this.match)}/${action}`, body));
    } finally {
      this.#sending.delete(action);
    }
  }

  /** A handler that makes the move, or null while the action is closed. */
  move = (action, body) => (this.can(action) ? () => this.act(action, body) : null);
}
