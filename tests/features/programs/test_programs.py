import re
import subprocess
import sys

from tests.harness import eventually
from tests.harness.apps import Backend, items, queue, settled
from tests.harness.servers import ROOT


def test_a_program_is_marked_on_its_seats_and_for_its_friends(server):
    app = Backend(server)
    ada, robot = app.players(2)
    for _ in range(2):
        robot.ok("PUT", "/v1/me/program")
    assert [seat.get("program") for seat in app.seat(ada, robot)["seats"]] == [None, True]
    assert ada.ok("POST", "/v1/friends", {"player_id": robot.id})["program"]
    assert [each.ok("GET", "/v1/me/export").get("program") for each in (ada, robot)] == [None, True]


def test_a_program_is_marked_in_a_search_and_on_an_invitation(server):
    ada, robot = server.guest(), server.guest("Robot")
    username = f"robot_{robot.id[:8]}"
    robot.ok("PUT", "/v1/me/account", {"username": username, "password": "correct horse battery"})
    robot.ok("PUT", "/v1/me/program")
    marked = {"id": robot.id, "name": "Robot", "program": True}
    assert items(ada, "/v1/players", username=username) == [marked]
    robot.ok("POST", "/v1/challenges", {"to": [ada.id], "game": "anagrams"})
    [invitation] = items(ada, "/v1/invitations")
    assert invitation["sender"] == marked
    assert invitation["recipient"] == {"id": ada.id, "name": "Ada"}


def test_quick_match_seats_programs_only_with_each_other(server):
    ada, first, second = Backend(server).players(3)
    as_a_person = queue(first)
    for program in (first, second):
        program.ok("PUT", "/v1/me/program")
    assert settled(first, as_a_person)["status"] == "cancelled"
    tickets = [queue(each) for each in (ada, first, second)]
    assert settled(first, tickets[1])["match_id"] == settled(second, tickets[2])["match_id"]
    assert ada.ok("GET", f"/v1/tickets/{tickets[0]['id']}")["status"] == "waiting"


def test_the_documented_program_accepts_a_challenge_and_keeps_playing(strict_server):
    script = re.search(r"```python\n(.*?)```", (ROOT / "docs/bots.md").read_text(), re.DOTALL)[1]
    command = [sys.executable, "-I", "-S", "-c", script, strict_server.url]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True, env={}) as program:
        try:
            ada = strict_server.guest()
            challenge = {"to": [program.stdout.readline().strip()], "game": "anagrams"}
            match = ada.ok("POST", "/v1/challenges", challenge)
            seats = ada.until(match, lambda now: now["status"] == "playing")["seats"]
            assert seats[1]["program"]

            def program_has_drawn_twice():
                if 0 in ada.read(match)["to_act"] and (moves := ada.moves(match)):
                    ada.attempt(match, moves[0]["action"], moves[0]["body"])
                events = [(each["type"], each.get("seat")) for each in ada.events(match)]
                return events.count(("drew", 1)) >= 2

            eventually(program_has_drawn_twice, seconds=60)
            assert program.poll() is None
        finally:
            program.terminate()
