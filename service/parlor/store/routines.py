"""Keeps the procedures and triggers in sql/ and those in the database the same.

The files in sql/ are the definitions to read and to edit, but a node never runs them. `alembic
revision --autogenerate` copies each changed file into the new migration, so that a later edit
cannot alter an old migration. `alembic check` fails while a file differs from the database.
"""

import re
from pathlib import Path

from alembic.autogenerate import renderers
from alembic.operations import MigrateOperation
from sqlalchemy import Connection, text
from sqlalchemy.exc import ProgrammingError

SQL_FOLDER = Path(__file__).parent / "sql"

_DEFINITIONS = text("""
SELECT proname, pg_get_functiondef(oid) FROM pg_proc
WHERE pronamespace = (SELECT oid FROM pg_namespace WHERE nspname = current_schema())
      AND prokind IN ('f', 'p')
UNION ALL
SELECT tgname, pg_get_triggerdef(oid) FROM pg_trigger
WHERE NOT tgisinternal AND pg_table_is_visible(tgrelid)
ORDER BY 1, 2
""")


class ReplaceRoutine(MigrateOperation):
    """An Alembic operation that stands for one changed file."""

    def __init__(self, file: Path) -> None:
        self.file = file

    def to_diff_tuple(self) -> tuple[str, str]:
        return "replace_routine", self.file.name


@renderers.dispatch_for(ReplaceRoutine)
def _render(context: object, operation: ReplaceRoutine) -> str:
    statements = re.sub(r"(?m)^--.*\n", "", operation.file.read_text())
    return f'op.execute(r"""\n{statements}""")'


def definitions(connection: Connection) -> list[tuple[str, list[str]]]:
    """The name and the words of every function, procedure and trigger in the database.

    White space is left out, because a migration indents the text that it copies.
    """
    return [(name, source.split()) for name, source in connection.execute(_DEFINITIONS)]


def changed_routines(connection: Connection) -> list[ReplaceRoutine]:
    files = sorted(SQL_FOLDER.glob("*.sql"))
    return [ReplaceRoutine(file) for file in files if _would_change(connection, file)]


def _would_change(connection: Connection, file: Path) -> bool:
    """Runs the file and rolls it back, so that Postgres itself says whether anything differs."""
    before = definitions(connection)
    savepoint = connection.begin_nested()
    try:
        connection.execute(text(file.read_text()))
        return definitions(connection) != before
    except ProgrammingError:  # It needs a table or a column that the same migration will add.
        return True
    finally:
        savepoint.rollback()
