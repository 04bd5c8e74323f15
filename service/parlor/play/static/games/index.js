// Which layout draws which game.
//
// A layout has `draw(table)` (see pages/table.js), `tell` (see pages/log.js), a `family` and a
// `lid(id)` for the catalogue, and may have a `clock` that suits people better than the API's.

import { anagrams } from "./anagrams.js";
import { flinche } from "./flinche.js";
import { floor } from "./floor.js";
import { ketchum } from "./ketchum.js";
import { plain } from "./plain.js";
import { rummyGrams } from "./rummy-grams.js";
import { savagam } from "./savagam.js";
import { solitaire } from "./solitaire.js";
import { dominoes, muggins } from "./turning.js";

const LAYOUTS = new Map([
  ["anagrams", anagrams],
  ["tri-color", anagrams],
  ["rummy-grams", rummyGrams],
  ["anagram-solitaire", solitaire],
  ["gammut", floor],
  ["progressive-gammut", floor],
  ["pit", floor],
  ["bourse", floor],
  ["panic", floor],
  ["flinche", flinche],
  ["muggins", muggins],
  ["dominoes", dominoes],
  ["savagam", savagam],
  ["ketchum", ketchum],
]);

export const layoutOf = (id) => LAYOUTS.get(id) ?? plain;

/** The games in the order above, and then any others. */
export function shelved(games) {
  const known = [...LAYOUTS.keys()].flatMap((id) => games.filter((game) => game.id === id));
  return [...new Set([...known, ...games])];
}
