"""The data files that ship with the package."""

import gzip
from functools import lru_cache
from pathlib import Path
from zipfile import ZipFile

DATA = Path(__file__).with_name("data")
DEFINITIONS = "definitions.zip"


def read_table(name: str) -> dict[str, str]:
    return _rows(gzip.decompress((DATA / f"{name}.tsv.gz").read_bytes()))


def definition(lemma: str, part: str = "") -> str | None:
    """A lemma's definition as this part of speech, or else its commonest one."""
    page = _page(page_name(lemma))
    return page.get(f"{lemma}:{part}") or page.get(lemma)


def page_name(lemma: str) -> str:
    """Definitions are stored in small pages, so that a look-up unpacks only its own."""
    return f"{lemma[:2]}.tsv"


@lru_cache(maxsize=8)
def _page(name: str) -> dict[str, str]:
    with ZipFile(DATA / DEFINITIONS) as pages:
        return _rows(pages.read(name)) if name in pages.namelist() else {}


def _rows(content: bytes) -> dict[str, str]:
    cells = iter(content.decode().replace("\n", "\t").split("\t"))
    return dict(zip(cells, cells, strict=False))
