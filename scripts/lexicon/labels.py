"""The model-labelled lists in lists/."""

from pathlib import Path

FOLDER = Path(__file__).with_name("lists")


def entries(name: str) -> set[str]:
    """A list's entries. White space parts them, and # starts a comment."""
    lines = (FOLDER / f"{name}.txt").read_text("utf-8").splitlines()
    return {entry for line in lines for entry in line.partition("#")[0].split()}


def links(name: str) -> list[list[str]]:
    """A list whose entries join words with colons."""
    return [entry.split(":") for entry in sorted(entries(name))]
