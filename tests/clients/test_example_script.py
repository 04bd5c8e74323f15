import re

from tests.harness.commands import attempt, run
from tests.harness.servers import ROOT

SCRIPT = ("python", "-I", "-S", ROOT / "examples" / "play_matches.py")  # With no packages.


def test_it_plays_whole_matches_under_default_settings(strict_server):
    printed = run(*SCRIPT, strict_server.url)
    for deed in ("makes", "steals", "trades", "calls a corner on"):
        assert re.search(rf"^\w+ {deed} ", printed, re.MULTILINE), printed
    assert re.findall(r"^(\w+): won by \w+", printed, re.MULTILINE) == ["anagrams", "gammut"]


def test_it_explains_an_address_that_is_no_url():
    failed = attempt(*SCRIPT, "parlor")
    assert failed.returncode == 1
    assert failed.stderr.startswith("No Parlor answers at parlor")
