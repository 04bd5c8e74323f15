"""The page's controls, found as a player finds them: by role and name."""

from playwright.sync_api import expect

SEED = "ab" * 32


def button(within, name):
    return within.get_by_role("button", name=name, exact=isinstance(name, str))


def group(within, name):
    return within.get_by_role("group", name=name, exact=True)


def place(page, name):
    return page.get_by_role("region", name=name, exact=True)


def record(page):
    return page.get_by_role("list", name="The record")


def shows(page, match):
    """Wait until the table is drawn at this version."""
    expect(place(page, "The table")).to_have_attribute("data-version", str(match["version"]))


def sign(page, name):
    page.get_by_label("Your name", exact=True).fill(name)
    page.keyboard.press("Enter")


def pick(page, cards):
    for name in set(cards):
        label = {"dollar": "$", "zero": "Z"}.get(name, name.capitalize())
        for n in range(cards.count(name)):
            button(group(page, "Your hand"), label).nth(n).click()


def play_until(match, players, wanted, most=300):
    """Make listed moves until someone has a wanted one. Gives that player and that move."""
    for _ in range(most):
        now = players[0].read(match)
        mover = players[now["to_act"][0]]
        moves = [move for move in mover.moves(match) if not move["action"].startswith("call")]
        if found := [move for move in moves if wanted(move)]:
            return mover, found[0]
        mover.act(match, moves[0]["action"], moves[0]["body"])
    raise AssertionError("The move never came up.")


def called(action):
    return lambda move: move["action"] == action
