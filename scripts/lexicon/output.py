"""Writing the data files. The same sources give the same bytes."""

import gzip
from collections import defaultdict
from collections.abc import Iterable, Mapping
from importlib.metadata import distribution
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

from parlor_words.lexicon.tables import DATA, DEFINITIONS, page_name

Rows = Iterable[tuple[str, str]]


def write_table(name: str, rows: Rows) -> None:
    (DATA / f"{name}.tsv.gz").write_bytes(gzip.compress(_tsv(rows), mtime=0))


def write_groups(name: str, labels: Mapping[str, object]) -> None:
    """One row a label, holding all of its words."""
    groups = defaultdict(list)
    for word in sorted(labels):
        groups[str(labels[word])].append(word)
    write_table(name, ((label, " ".join(words)) for label, words in groups.items()))


def write_definitions(rows: Rows) -> None:
    pages = defaultdict(list)
    for key, text in rows:
        pages[page_name(key.partition(":")[0])].append((key, text))
    with ZipFile(DATA / DEFINITIONS, "w") as archive:
        for name in sorted(pages):
            archive.writestr(ZipInfo(name), _tsv(pages[name]), ZIP_DEFLATED, compresslevel=9)


def write_licences() -> None:
    notices = {
        "scowl": Path("/usr/share/doc/scowl/copyright").read_text("utf-8"),
        "wordnet": Path("/usr/share/doc/wordnet-base/copyright").read_text("utf-8"),
        "lemminflect": distribution("lemminflect").read_text("LICENSE"),
    }
    for source, notice in notices.items():
        if notice is None:
            raise FileNotFoundError(f"The installed {source} has no licence file.")
        (DATA / f"LICENSE-{source}.txt").write_text(notice, "utf-8")


def _tsv(rows: Rows) -> bytes:
    return "".join(f"{key}\t{value}\n" for key, value in sorted(rows)).encode()
