"""Each game takes real moves through its own controls, on a phone."""

import re

import pytest
from playwright.sync_api import expect

from parlor_cards.deck import BOOK_OF
from tests.play.controls import (
    SEED,
    Scene,
    answer,
    button,
    called,
    group,
    pick,
    place,
    play_until,
    spell,
)


def test_anagrams_takes_a_tapped_word_and_a_draw(scene):
    at = scene("anagrams", called("play-word"), hints=True)
    spell(at.page.locator(".centre"), at.body["word"])
    button(at.page, "Make word").click()
    assert at.next_event("word_played")["word"] == at.body["word"]
    expect(at.page.get_by_label("Your word")).to_have_value("")
    held = at.match["view"]["hand"]
    button(at.page, "Draw").click()
    assert at.next_event("discarded")["tile"] == held


def test_tri_color_uses_the_very_tiles_that_were_tapped(scene):
    at = scene("tri-color", called("play-word"), hints=True)
    spell(at.page.locator(".centre"), at.body["word"])
    tapped = at.page.locator(".tile.picked .spoken").all_text_contents()
    with at.page.expect_request("**/play-word") as sent:
        button(at.page, "Make word").click()
    named = [f"{t['color']} {t['letter'].upper()}" for t in sent.value.post_data_json["tiles"]]
    assert sorted(named) == sorted(tapped)
    assert at.next_event("word_played")["word"] == at.body["word"]


def test_rummy_grams_adds_a_letter_discards_and_draws(scene):
    at = scene("rummy-grams", called("add-letter"), hints=True)
    (old,) = (each for each in at.match["view"]["words"] if each["id"] in at.body["from"])
    button(at.page, old["word"].upper()).click()
    spell(at.page.locator(".rack, .chosen-letters"), at.body["word"])
    button(at.page, "Add a letter").click()
    assert at.next_event("letter_added")["word"]["word"] == at.body["word"]
    spare = at.match["view"]["hand"][0]
    spell(group(at.page, "Your hand"), spare["letter"])
    button(at.page, "Discard").click()
    assert at.next_event("discarded")["tile"] == spare

    at = scene("rummy-grams", called("draw"))
    button(at.page, re.compile("^Kitty")).click()
    assert at.next_event("drew")["tile"] == at.match["view"]["hand"][-1]


def test_a_hint_fills_in_a_word(scene):
    at = scene("anagrams", called("play-word"), hints=True)
    button(at.page, "Hint").click()
    expect(at.page.get_by_label("Your word")).to_have_value(at.body["word"])


def test_rummy_grams_takes_a_tapped_word_and_one_letter(server, visit):
    match, players = server.table("rummy-grams", seed=SEED, options={"hints": True})

    def source(move):
        words = players[0].read(match)["view"]["words"]
        return next(each["word"] for each in words if each["id"] in move["body"]["from"])

    def keeps_the_order(move):
        return move["action"] == "add-letter" and source(move) in move["body"]["word"]

    mover, move = play_until(match, players, keeps_the_order)
    old, new = source(move), move["body"]["word"]
    at = Scene(visit(mover, match, phone=True), mover, match)
    button(at.page, old.upper()).click()
    spell(group(at.page, "Your hand"), new.replace(old, ""))
    button(at.page, "Add a letter").click()
    at.page.get_by_role("radio", name=new.upper()).check()
    answer(at.page, "Play it")
    assert at.next_event("letter_added")["word"]["word"] == new


def test_solitaire_is_set_out_a_few_words_at_a_time(scene):
    at = scene("anagram-solitaire", called("give-up"), 1, name="Disraeli")

    def set_out(words):
        at.page.get_by_label("Your phrase").fill(words)
        at.page.keyboard.press("Enter")
        return at.next_event("answered")["words"]

    spell(group(at.page, "The name's letters"), "deal")
    button(at.page, "Set out").click()
    assert at.next_event("answered")["words"] == ["deal"]
    assert set_out("sir") == ["deal", "sir"]
    button(at.page, "DEAL").click()
    assert at.next_event("answered")["words"] == ["sir"]
    assert set_out("I lead, sir.") == ["i", "lead", "sir"]
    expect(place(at.page, "The result")).to_contain_text("You win")
    expect(place(at.page, "The result")).to_contain_text("8 letters used")


@pytest.mark.parametrize(
    ("game", "people"),
    [("gammut", 2), ("progressive-gammut", 6), ("pit", 3), ("bourse", 3), ("panic", 3)],
)
def test_a_trading_game_opens_offers_and_withdraws(server, visit, game, people):
    match, (dealer, *_) = server.table(game, people, seed=SEED)
    at = Scene(visit(dealer, match, phone=True), dealer, match)
    button(at.page, "To business!").click()
    at.next_event("opened")
    hand = at.match["view"]["hand"]
    pair = [max(hand, key=hand.count)] * 2
    pick(at.page, pair[0], 2)
    button(at.page, "Offer 2").click()
    assert at.next_event("offered")["cards"] == pair
    button(at.page, "Withdraw").click()
    at.next_event("withdrew")
    assert at.match["view"]["offers"] == []


def test_flinche_plays_a_card_then_discards(scene):
    at = scene("flinche", lambda move: move["body"].get("source") == "hand")
    hand = group(at.page, "Your hand")
    button(hand, BOOK_OF[at.body["card"]].letter).first.click()
    button(at.page, "New pile: empty").click()
    assert at.next_event("played")["card"] == at.body["card"]
    spare = at.match["view"]["hand"][0]
    button(hand, BOOK_OF[spare].letter).first.click()
    button(at.page, "Discard").click()
    button(at.own, "Discard on Stock 4: empty").click()
    assert at.next_event("discarded") == {"card": spare, "stock": 3}


def test_muggins_plays_on_a_neighbour(scene):
    at = scene("muggins", called("play-on"))
    button(place(at.page, f"Player {at.body['seat']}"), re.compile("^Muggins Pile")).click()
    assert at.next_event("played")["on"] == at.body["seat"]


def test_a_missed_play_is_shown_and_called(server, visit):
    match, players = server.table("muggins", seed=SEED, clock={"call_seconds": 0})
    careless, _ = play_until(match, players, called("play"))
    careless.act(match, "keep")
    watcher = next(player for player in players if player is not careless)
    at = Scene(visit(watcher, match, phone=True), watcher, match)
    expect(at.page.locator(".evidence")).to_contain_text("Kept 1 with centre empty")
    button(at.page, "Muggins!").click()
    assert at.next_event("fault_called")["right"]


def test_dominoes_turns_a_card_and_plays_to_the_centre(scene):
    at = scene("dominoes", called("draw"))
    button(at.page, re.compile("^Down")).click()
    assert at.next_event("drew")["card"] == at.match["view"]["drawn"]

    at = scene("dominoes", called("play"))
    button(at.page, re.compile(f"^Centre {at.body['pile'] + 1}:")).click()
    assert at.next_event("played")["pile"] == at.body["pile"]


def test_savagam_places_a_card_and_deals(scene):
    at = scene("savagam", called("play"), 1)
    row, pile = at.body["row"], at.body["pile"]
    button(at.page, re.compile(f"^{row.title()} row, pile {pile + 1}:")).click()
    assert at.next_event("card_placed").items() >= at.body.items()
    button(at.page, "Deal three").click()
    assert at.next_event("card_shown")["card"] == at.match["view"]["last_shown"]


def test_ketchum_turns_a_card_and_calls_by_key(scene):
    at = scene("ketchum", called("turn-card"))
    button(at.page, "Turn a card").click()
    assert at.next_event("card_turned")["turn"] == 1
    at.page.wait_for_timeout(200)
    with at.page.expect_request("**/call-ketchum") as call:
        at.page.keyboard.press("k")
    assert call.value.post_data_json["reaction_seconds"] >= 0.2
    assert at.next_event("called_falsely")["turn"] == 1
