// Who won, and the scores.

import { h } from "../core/dom.js";
import { listed, titled } from "../core/text.js";

export function result({ result: { winners, scores, reason }, seats, you }) {
  const ranked = seats.toSorted((a, b) => scores[b.seat] - scores[a.seat]);
  const entry = ({ seat, name }) =>
    h("li", { class: { won: winners.includes(seat) } }, h("bdi", name), h("b", scores[seat]));
  return h(
    "section.result",
    { "aria-label": "The result" },
    h("h2", verdict(seats.filter(({ seat }) => winners.includes(seat)), you)),
    h("p.quiet", titled(reason)),
    h("ol.scores", ranked.map(entry)),
  );
}

function verdict(winners, you) {
  if (winners.length > 1) return `${listed(winners.map(({ name }) => name))} share the win`;
  if (!winners.length) return "Nobody wins";
  return winners[0].seat === you ? "You win" : `${winners[0].name} wins`;
}
