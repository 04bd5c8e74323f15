"""Finding the PostgreSQL that is installed on this machine."""

import re
import shutil
import subprocess
from collections.abc import Iterator
from functools import cache
from pathlib import Path

from parlor.errors import CannotStart

_USUAL = (
    "usr/lib/postgresql/*/bin",
    "usr/pgsql-*/bin",
    "opt/homebrew/opt/postgresql*/bin",
    "usr/local/opt/postgresql*/bin",
)
_INSTALL = {
    "apt-get": "sudo apt-get install postgresql",
    "dnf": "sudo dnf install postgresql-server",
    "brew": "brew install postgresql@17",
}


@cache
def postgres_folder(major: str | None = None) -> Path:
    """The folder of the server's programs. Existing data needs the `major` version that made it."""
    for folder in _candidates():
        if (folder / "initdb").exists() and major in (None, _major_of(folder)):
            return folder
    if major:
        raise CannotStart(f"The data folder was made by PostgreSQL {major}. Install that version.")
    how = next((f" with `{line}`" for tool, line in _INSTALL.items() if shutil.which(tool)), "")
    raise CannotStart(f"PostgreSQL is not installed. Install it{how}, or set DATABASE_URL.")


def _candidates() -> Iterator[Path]:
    if initdb := shutil.which("initdb"):
        yield Path(initdb).resolve().parent
    if pg_config := shutil.which("pg_config"):
        yield Path(_output(pg_config, "--bindir").strip())
    for pattern in _USUAL:
        yield from sorted(Path("/").glob(pattern), reverse=True)


def _major_of(folder: Path) -> str:
    return str(re.findall(r"\d+", _output(folder / "pg_ctl", "--version"))[0])


def _output(*command: str | Path) -> str:
    return subprocess.run(command, capture_output=True, text=True).stdout
