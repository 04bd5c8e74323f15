"""The page keeps people together: invitations, talk, draws, rematches and outages."""

import re

from playwright.sync_api import expect

from tests.harness import eventually
from tests.play.controls import SEED, answer, button, hurried, place, record, shows, sign

MARKUP = "<img src=x onerror=alert(1)><b>Eve"


def say(page, text):
    page.get_by_label("Your message").fill(text)
    page.keyboard.press("Enter")


def test_talk_goes_on_after_a_resignation_and_a_rematch_is_announced(server, visit):
    match, players = server.table("ketchum")
    players[0].ok("POST", f"/v1/matches/{match['id']}/messages", {"text": "Good luck"})
    ada, basil = visit(players[0], match, phone=True), visit(players[1], match)
    shows(ada, players[0].read(match))
    say(basil, MARKUP)
    button(ada, re.compile(r"^Talk\s*1$")).click()
    said = place(ada, "Table talk").get_by_role("listitem")
    expect(said).to_have_text([f"Player 1: {MARKUP}", "Player 0: Good luck"])
    expect(basil.get_by_label("Your message")).to_have_value("")

    players[1].leave(match)
    expect(place(basil, "The result")).to_contain_text("resigned")
    say(basil, "Again?")
    expect(said.first).to_have_text("Player 1: Again?")

    button(basil, "Rematch").click()
    button(ada, "Talk").click()
    expect(place(ada, "The result")).to_contain_text("Player 1 asks for a rematch")
    button(ada, "Rematch").click()
    expect(button(basil, "Turn a card")).to_be_visible()
    assert match["id"] not in basil.url


def test_quick_messages_are_each_sent_once_and_a_refused_one_is_kept(server, visit):
    match, (ada, _) = server.table("ketchum")
    page = visit(ada, match, failing="/messages", delay_ms=200)
    with hurried(page):
        for text in ("Oops", "Sorry"):
            say(page, text)
            page.keyboard.press("Enter")
    said = place(page, "Table talk").get_by_role("listitem")
    expect(said).to_have_text(["Player 0: Sorry", "Player 0: Oops"])

    say(page, invisible := "\u3164")
    expect(page.get_by_role("alert")).to_contain_text("can be seen")
    expect(page.get_by_label("Your message")).to_have_value(invisible)
    expect(said).to_have_count(2)


def test_a_draw_is_offered_and_accepted(server, visit):
    match, players = server.table("anagrams")
    players[1].ok("POST", f"/v1/matches/{match['id']}/draw-offer")
    page = visit(players[0], match, phone=True)
    expect(page.locator(".news")).to_contain_text("Player 1 offered a draw")
    button(page, "Menu").click()
    button(page, "Accept the draw").click()
    answer(page, "Accept the draw")
    expect(place(page, "The result")).to_contain_text("The players agreed to a draw")


def test_an_invitation_offers_a_choice_of_seat_and_none_at_a_full_table(server, visit):
    ada = server.guest()
    match = ada.create("pit", seats=3, clock={"turn_seconds": 120})
    page = visit(at="/", failing="/join/preview")
    page.get_by_label("Invite code").fill(f" {match['invite_code'].lower()} ")
    page.keyboard.press("Enter")
    expect(page.get_by_role("list", name="The terms")).to_contain_text("2 minutes a turn")
    button(page, "Sit here, in seat 3").click()
    sign(page, "Basil")
    expect(place(page, "The lobby")).to_contain_text("Basil (you)")
    assert [(s["seat"], s["name"]) for s in ada.read(match)["seats"]] == [(0, "Ada"), (2, "Basil")]

    server.guest().join(match)
    late = visit(at=f"/join/{match['id']}/{match['invite_code']}", failing="/join/preview")
    expect(late.get_by_role("main")).to_contain_text("This table is full")
    expect(button(late, "Take a seat")).to_have_count(0)


def test_the_record_credits_nobody_with_another_s_actions(server, visit):
    ada, leaver = server.guest(), server.guest("Basil")
    match = ada.create("ketchum", seats=3, clock={"bot_seconds": 0, "call_seconds": 0})
    leaver.join(match)
    leaver.leave(match)
    clara = server.guest("Clara")
    clara.join(match)
    page = visit(ada, match)
    lines = ["Clara sat down.", "Someone", "Someone sat down.", "You sat down."]
    expect(record(page).get_by_role("listitem")).to_contain_text(lines)

    server.guest("Dora").join(match)
    clara.leave(match)
    ada.act(match, "turn-card")
    expect(record(page)).to_contain_text("The bot in Clara's seat turned up")
    expect(record(page)).to_contain_text("Clara resigned")


def test_a_page_opened_in_an_outage_recovers_and_retries_never_slow_down(server, visit):
    match, players = server.table("anagrams", seed=SEED)
    page = visit(players[0], failing="/v1/")
    expect(place(page, "Your matches")).to_be_visible()
    # The page's short waits are noted and skipped, so that a long outage takes no time.
    page.evaluate("""() => {
        const wait = setTimeout;
        window.waits = [];
        window.setTimeout = (then, ms) => (waits.push(ms), wait(then, 10));
    }""")
    page.route("**/v1/**", lambda route: route.abort())
    page.goto(f"{server.url}/play#/matches/{match['id']}")
    expect(page.get_by_role("main")).to_contain_text("will open by itself")

    page.route("**/stream?*", lambda route: route.abort())
    page.unroute("**/v1/**")
    expect(page.get_by_role("status")).to_have_text("Reconnecting…")
    page.evaluate("waits.length = 0")
    for _ in range(8):
        page.wait_for_event("requestfailed")
    assert max(ms for ms in page.evaluate("waits") if ms != 3000) <= 1500

    moved = players[match["to_act"][0]].act(match, "draw")
    page.unroute("**/stream?*")
    shows(page, moved)
    expect(page.get_by_role("status")).not_to_have_text("Reconnecting…")


def test_a_finished_match_is_polled_less_often_until_it_is_touched(server, visit):
    match, players = server.table("ketchum")
    players[1].leave(match)
    page = visit(players[0])
    expect(place(page, "Your matches")).to_be_visible()
    # The page's clock is set by hand, and its waits take next to no time. A wait is counted only
    # while no request is on its way, so many of them mean that the page has nothing more to ask.
    page.evaluate("""() => {
        const [wait, send, start] = [setTimeout, fetch, Date.now()];
        let pending = 0;
        Object.assign(window, { seconds: 0, waits: 0, polls: 0 });
        Date.now = () => start + seconds * 1000;
        window.setTimeout = (then) => ((waits += !pending), wait(then, 10));
        window.fetch = (url, options) => {
            if (/events|invitations/.test(url)) polls++;
            pending++;
            return send(url, options).finally(() => pending--);
        };
    }""")
    page.goto(f"{server.url}/play#/matches/{match['id']}")
    expect(record(page)).to_contain_text("resigned")

    def polls_at(seconds):
        page.evaluate("now => { seconds = now; waits = polls = 0; }", seconds)
        eventually(lambda: page.evaluate("waits") > 50)
        return page.evaluate("polls")

    assert polls_at(600) == 2
    assert polls_at(650) == 0
    page.keyboard.press("Shift")
    assert polls_at(653) >= 1
