// Spelling a word, by typing it or by tapping tiles. The text is what is sent, and the tiles that it
// uses are lit to match.

import { ask, button, h, keyed, listed, Problem, row } from "../../kit.js";
import { shout, tile, tileName, tilesOf, word } from "./tiles.js";

const AGAINST_THE_RULES = 422;

const lettersOf = (text) => [
  ...text
    .normalize("NFD")
    .toLowerCase()
    .replace(/[^a-z]/g, ""),
];

/** The letters less one for each that is spent, as far as they go. */
export function without(letters, spent) {
  return [...spent].reduce((left, letter) => left.replace(letter, ""), [...letters].join(""));
}

export class Speller {
  /** `loose` holds the tiles within reach, by where they lie. `words` may be built upon. */
  constructor(table, loose, words = []) {
    this.table = table;
    this.draft = table.ui.draft ??= { text: "", tapped: [], from: [] };
    this.letters = lettersOf(this.draft.text);
    this.chosen = words.filter(({ id }) => this.draft.from.includes(id));
    this.draft.from = this.chosen.map(({ id }) => id);
    const places = { chosen: this.chosen.flatMap(tilesOf), ...loose };
    this.tiles = Object.entries(places).flatMap(([where, faces]) =>
      keyed(faces, tileName).map(([name, face]) => ({ key: `${where} ${name}`, where, face })),
    );
    this.used = this.#tilesInUse();
    this.draft.tapped = this.used.filter(this.#wasTapped).map(({ key }) => key);
  }

  #wasTapped = ({ key }) => this.draft.tapped.includes(key);

  /** The colour of a loose tile that the player tapped, if there is one. */
  get #tappedColor() {
    return this.tiles.find((each) => each.where !== "chosen" && this.#wasTapped(each))?.face.color;
  }

  /**
   * A tile for each letter: tapped ones first, then a chosen word's. Coloured tiles for typed
   * letters are left to the referee, unless a colour was tapped, which they then match if they can.
   */
  #tilesInUse() {
    const color = this.#tappedColor;
    const preferences = [
      this.#wasTapped,
      ({ where }) => where === "chosen",
      ({ face }) => face.color === color,
      () => Boolean(color),
    ];
    const free = [...new Set(preferences.flatMap((wanted) => this.tiles.filter(wanted)))];
    return this.letters.flatMap((letter) => {
      const found = free.findIndex(({ face }) => face.letter === letter);
      return found < 0 ? [] : free.splice(found, 1);
    });
  }

  tilesAt(where) {
    const { draft } = this;
    const tappable = (each) => {
      const { key, face } = each;
      const picked = this.used.includes(each);
      const lift = () => {
        draft.text += face.letter;
        draft.tapped.push(key);
      };
      const putBack = () => {
        draft.text = draft.text.replace(new RegExp(`(.*)${face.letter}`, "i"), "$1");
        draft.tapped = draft.tapped.filter((other) => other !== key);
      };
      return tile(
        face,
        this.table.playing ? { key, picked, onclick: picked ? putBack : lift } : {},
      );
    };
    return this.tiles.filter((each) => each.where === where).map(tappable);
  }

  /** A word on the table. A tap chooses it, and keeps one chosen word that it `combinesWith`. */
  word(laid, combinesWith = () => false) {
    const picked = this.chosen.includes(laid);
    const onclick = () => {
      const others = this.chosen.filter((each) => each !== laid);
      const chosen = picked ? others : [...others.filter(combinesWith).slice(-1), laid];
      this.draft.from = chosen.map(({ id }) => id);
    };
    return word(laid, this.table.playing ? { picked, onclick } : {});
  }

  clear = () => Object.assign(this.draft, { text: "", tapped: [], from: [] });

  /** Like `table.move`, for a move that leaves nothing of the draft to join the next play. */
  moveAndClear(action, body) {
    const move = this.table.move(action, body);
    if (!move) return null;
    return () => {
      this.clear();
      return move();
    };
  }

  /**
   * Make the move with the word as spelt. The draft is cleared once the referee has judged it,
   * either way, but is kept if it was only too early or the server couldn't be reached.
   */
  async send(action, word = this.draft.text) {
    const { text, from } = this.draft;
    const source = action !== "play-word" && from.length ? from : undefined;
    const body = { word, from: source, tiles: this.#namedTiles(action) };
    let judged;
    try {
      judged = await this.table.act(action, body);
    } catch (problem) {
      if (problem.candidates) {
        judged = await this.#askWhich(problem.candidates, action, body);
      } else {
        judged = problem.status === AGAINST_THE_RULES;
        throw problem;
      }
    } finally {
      // Letters typed while the answer was on its way are the start of the next word.
      const now = this.draft.text;
      if (judged) this.clear().text = now.startsWith(text) ? now.slice(text.length) : now;
    }
  }

  /** Once a colour has been tapped, the move names the very tiles that are lit. */
  #namedTiles(action) {
    if (!this.#tappedColor) return undefined;
    if (action !== "play-word" && !this.chosen.length) {
      throw new Problem({ detail: "Tap the word that you are building on, too." });
    }
    return this.used.filter(({ where }) => where !== "chosen").map(({ face }) => face);
  }

  #askWhich(candidates, action, body) {
    const { table } = this;
    const named = (id) => {
      const laid = table.view.words.find((each) => each.id === id);
      return laid ? `${table.whose(laid.seat)} ${shout(laid.word)}` : "a word that is gone";
    };
    return ask({
      title: `${shout(body.word)} from which?`,
      body: radioButtons(candidates.map(({ from }) => listed(from.map(named)))),
      yes: "Play it",
      accept: (form) => table.act(action, { ...body, from: candidates[form.get("choice")].from }),
    });
  }

  #hint = async () => {
    const { items } = await this.table.listMoves();
    const body = items.map((move) => move.body).find((each) => each.word ?? each.phrase);
    if (!body) throw new Problem({ detail: "The referee sees no word to make." });
    Object.assign(this.draft, {
      text: body.word ?? body.phrase,
      tapped: [],
      from: body.from ?? [],
    });
  };

  /** The box to type in, over the game's buttons. Enter calls `onsubmit`. */
  form(label, onsubmit, ...buttons) {
    const { draft, table } = this;
    const box = {
      text: draft.text,
      oninput: ({ target }) => (draft.text = target.value),
      "data-takes-typing": true,
      "aria-label": label,
      placeholder: label,
      autocomplete: "off",
      autocapitalize: "none",
      autocorrect: "off",
      spellcheck: "false",
      enterkeyhint: "go",
    };
    return h(
      "form.speller",
      { onsubmit: () => this.letters.length && onsubmit() },
      h(
        "div.line",
        h("input", box),
        button("Clear", this.clear),
        table.match.options.hints && button("Hint", table.match.actions.length && this.#hint),
      ),
      h("div.controls", buttons),
    );
  }

  /** The letters of the chosen words, to tap in their new order. */
  chosenLetters() {
    return (
      this.chosen.length > 0 &&
      h("div.chosen-letters", row("The chosen letters", this.tilesAt("chosen")))
    );
  }
}

/** For a dialog. Its form's `choice` is the index of the label that was chosen. */
export const radioButtons = (labels) =>
  labels.map((label, value) =>
    h(
      "label.field",
      h("span", label),
      h("input", { type: "radio", name: "choice", value, checked: value === 0 }),
    ),
  );
