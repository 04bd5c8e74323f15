// Who won and why, the scores, and the rematch.

import { get, post } from "../core/api.js";
import { h } from "../core/dom.js";
import { openMatch, tournamentLink } from "../core/navigation.js";
import { button } from "../core/pieces.js";
import { pollWithBackoff } from "../core/polling.js";
import { fromNow, listed, titled } from "../core/text.js";
import { tournamentOf } from "../tournaments/rounds.js";

const MOST_WINNERS_NAMED = 3;

// The endings that any match may have. A layout's `endings` adds the game's own.
const ENDINGS = {
  resigned: "It ended by resignation.",
  timed_out: "It ended on time.",
  removed: "It ended when a player was removed.",
  agreed: "The players agreed to a draw.",
  abandoned: "Nobody came back to finish it.",
  void: "The match was declared void.",
  blocked: "Play could go no further.",
};

export class Result {
  #live;
  /** Another player's invitation to a rematch. */
  #invitation;

  constructor(live, signal) {
    this.#live = live;
    pollWithBackoff(
      signal,
      () => live.activeAt,
      async () => {
        const { id, status, you, seats } = live.match;
        const company = seats.some(({ player_id, seat }) => player_id && seat !== you);
        if (status !== "finished" || you == null || !company) return;
        this.#invitation = (await get("invitations")).items.find((each) => each.rematch_of === id);
      },
    );
  }

  draw(layout, openReplay) {
    const { result, seats, you, rated } = this.#live.match;
    const { winners, scores, reason } = result;
    const won = ({ seat }) => winners.includes(seat);
    const ranked = seats.toSorted((a, b) => won(b) - won(a) || scores[b.seat] - scores[a.seat]);
    const entry = (who) =>
      h(
        "li",
        { class: { won: won(who) } },
        h("bdi", who.name),
        who.left && h("small", LEFT_BY[who.left_by] ?? "left"),
        h("b", layout.score(scores[who.seat], this.#live.match)),
      );
    const ending = { ...ENDINGS, ...layout.endings }[reason] ?? `${titled(reason)}.`;
    const asker = this.#invitation?.sender.name;
    return h(
      "section.paper.result",
      { "aria-label": "The result" },
      h("h2", reason === "agreed" ? "A draw" : verdict(seats.filter(won), you, seats.length)),
      h("p.quiet", ending, rated && " It counts for the ratings."),
      h("ol.scores", { tabindex: 0, "aria-label": "The scores" }, ranked.map(entry)),
      h("p.rematch", { "aria-live": "polite" }, asker && [h("bdi", asker), " asks for a rematch."]),
      this.#whatNext(openReplay),
    );
  }

  #whatNext(openReplay) {
    const { id, game, seats, you, secret_until } = this.#live.match;
    const link = (href, label) => h("a.button.primary", { href }, label);
    if (this.#live.isSecret) {
      return [
        h("p.quiet", `The replay opens with the next puzzle, ${fromNow(secret_until)}.`),
        h("div.buttons", link(`#/daily/${game}`, "Today's leaderboard")),
      ];
    }
    const rematch = async () => openMatch((await post(`matches/${id}/rematch`)).id);
    const tournament = tournamentOf(id);
    return h(
      "div.buttons",
      tournament
        ? link(tournamentLink(tournament), "Standings")
        : you != null &&
            button(seats.length > 1 ? "Rematch" : "Play again", rematch, { primary: true }),
      button("Replay", openReplay),
    );
  }
}

const LEFT_BY = { resigned: "resigned", timed_out: "out of time", removed: "removed" };

function verdict(winners, you, seats) {
  if (!winners.length) return seats > 1 ? "Nobody wins" : "Not this time";
  const names = winners.map(({ seat, name }) => (seat === you ? "You" : name));
  if (winners.length === 1) return winners[0].seat === you ? "You win" : `${names[0]} wins`;
  const sharers = names.length > MOST_WINNERS_NAMED ? `${names.length} players` : listed(names);
  return `${sharers} share the win`;
}
