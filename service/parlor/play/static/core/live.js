// One match, kept up to date.

import { get, isOpen, pause, player, request } from "./api.js";
import { redraw } from "./dom.js";

const RECENT = 120;
const LONGEST_PAUSE = 10;
const LINGER_PAUSE = 3;
const LINGER_MINUTES = 15;

export class Live {
  events = new Map();
  /** By event id. Unlike the other events, none is dropped for its age. */
  messages = new Map();
  connected = true;
  /** The refusal that ended the following, as when the host takes one's seat away. */
  shutOut = null;
  #after;
  #skew = 0;

  constructor(match) {
    this.accept(match);
    this.#after = Math.max(0, match.last_event_id - RECENT);
  }

  /** A move's reply and the stream race each other, so an older Match is dropped. */
  accept(match) {
    this.#note(match.events ?? []);
    if (match.version < this.match?.version) return;
    this.match = match;
    this.#skew = Date.parse(match.server_time) - Date.now();
  }

  /** By the server's clock. */
  get secondsLeft() {
    const left = Date.parse(this.match.deadline) - Date.now() - this.#skew;
    return this.match.deadline ? Math.max(0, Math.ceil(left / 1000)) : null;
  }

  /** The latest events that are known, up to this Match, newest first. */
  recent(match) {
    return recentIds(match).flatMap((id) => this.events.get(id) ?? []);
  }

  async fetchRecent(match) {
    const missing = recentIds(match).findLast((id) => !this.events.has(id));
    if (missing)
      this.#note((await get(`matches/${match.id}/events`, { after: missing - 1 })).items);
  }

  /** EventSource would reconnect with a ticket that has expired, so each stream is a new one. */
  async follow(signal) {
    for (let failures = 0; !signal.aborted; failures++) {
      try {
        if (!this.connected) this.accept(await get(`matches/${this.match.id}`));
        const ticket = player() && (await request("POST", "stream-tickets")).ticket;
        if (!signal.aborted && (await this.#listen(ticket, signal))) failures = 0;
        if (this.connected && !isOpen(this.match)) return this.#linger(signal);
      } catch (problem) {
        if (!problem.passing) this.shutOut = problem;
      }
      this.connected = false;
      redraw();
      if (this.shutOut) return;
      await pause(Math.min(LONGEST_PAUSE, 2 ** failures / 2) * (0.5 + Math.random()));
    }
  }

  /** The stream ends with the match, but people may stay and talk. */
  async #linger(signal) {
    const { id, status, seats } = this.match;
    if (status !== "finished" || seats.filter((seat) => seat.player_id).length < 2) return;
    const until = Date.now() + LINGER_MINUTES * 60_000;
    while (Date.now() < until) {
      await pause(LINGER_PAUSE);
      if (signal.aborted) return;
      const page = await get(`matches/${id}/events`, { after: this.#after }).catch(() => null);
      if (!page?.items.length) continue;
      this.#note(page.items);
      this.#after = page.items.at(-1).id;
      redraw();
    }
  }

  /** Gives, when the stream ends, whether it brought anything. */
  #listen(ticket, signal) {
    const query = new URLSearchParams({ after: this.#after, ...(ticket && { ticket }) });
    const source = new EventSource(`v1/matches/${this.match.id}/stream?${query}`);
    let heard = false;
    source.onmessage = ({ data }) => {
      const event = JSON.parse(data);
      this.#note([event]);
      this.events.delete(event.id - RECENT);
      this.#after = event.id;
    };
    source.addEventListener("match", ({ data }) => {
      heard = this.connected = true;
      this.accept(JSON.parse(data));
      redraw();
    });
    return new Promise((done) => {
      source.onerror = signal.onabort = () => {
        source.close();
        done(heard);
      };
    });
  }

  #note(events) {
    for (const event of events) {
      this.events.set(event.id, event);
      if (event.type === "message") this.messages.set(event.id, event.data);
    }
  }
}

const recentIds = ({ last_event_id: last }) =>
  Array.from({ length: Math.min(last, RECENT) }, (_, back) => last - back);
