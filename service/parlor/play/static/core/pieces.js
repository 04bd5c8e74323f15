// The pieces that every table is made of. docs/tables.md describes them.

import { h } from "./dom.js";
import { duration } from "./text.js";

/** With no handler it is marked disabled but stays focusable, so an update never drops focus. */
function pressable(onclick) {
  return { type: "button", onclick: onclick || null, "aria-disabled": !onclick };
}

/** `key` is a letter that presses it. */
export function button(label, onclick, { key, ...looks } = {}) {
  return h(
    "button.button",
    { ...pressable(onclick), class: looks, "aria-keyshortcuts": key },
    label,
    key && h("kbd", { "aria-hidden": true }, key),
  );
}

/**
 * A tile or a card. Given `onclick`, even a null one, it is a button. Given `picked`, it is a
 * toggle. A `target` is somewhere that the card in hand may be tried.
 */
export function piece(classes, label, { key, onclick, picked, ...looks }, ...face) {
  const shared = { key, class: { ...looks, picked } };
  if (onclick === undefined)
    return h(`span.${classes}`, { ...shared, role: "img", "aria-label": label }, face);
  const props = { ...shared, ...pressable(onclick), "aria-pressed": picked };
  return h(`button.${classes}`, props, h("span.spoken", label), face.flat(Infinity).map(unspoken));
}

function unspoken(part) {
  if (!part && part !== 0) return null;
  const element = part.tag ? part : h("span", part);
  return { ...element, props: { ...element.props, "aria-hidden": true } };
}

export const row = (label, ...pieces) =>
  h("div.row", { role: "group", "aria-label": label }, pieces);

export const captioned = (caption, ...pieces) =>
  h("div.spot", h("div.pieces", pieces), h("span.caption", caption));

/** A seat's place at the table, under its name. */
export function place(table, seat, note, ...things) {
  const { bot, left, team } = table.occupant(seat);
  const role =
    (table.isMe(seat) && "you") ||
    (left && "left") ||
    (bot && "bot") ||
    (table.isAway(seat) && "away");
  const seconds = table.timeLeft(seat);
  const facts = [team != null && `team ${team + 1}`, seconds != null && duration(seconds)];
  const looks = { acting: table.match.to_act.includes(seat), own: seat === table.you };
  return h(
    "section.place",
    { key: seat, "aria-label": table.name(seat), class: looks },
    h(
      "header",
      h("bdi", table.name(seat)),
      role && h("small.role", role),
      facts.map((fact) => fact && h("small", fact)),
      h("span.note", note),
    ),
    things,
  );
}

/** Duplicates are numbered in order, so each keeps its key when other things come and go. */
export function keyed(things, nameOf) {
  const seen = new Map();
  return things.map((thing) => {
    const name = nameOf(thing);
    seen.set(name, (seen.get(name) ?? 0) + 1);
    return [`${name} ${seen.get(name)}`, thing];
  });
}
