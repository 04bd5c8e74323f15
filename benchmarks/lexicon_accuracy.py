"""Score the word check and the steal judge on labelled data.

    python benchmarks/lexicon_accuracy.py FOLDER [--half first|second] [--errors]

FOLDER holds steals.tsv (old, new, verdict, kind) and words.tsv (word, verdict, kind).
The halves are split by a checksum of each row's word, so that one can be held out.
"""

import argparse
import csv
from collections.abc import Callable
from pathlib import Path
from zlib import crc32

from parlor_words.lexicon import load

Row = dict[str, str]
HALVES = {"first": (0,), "second": (1,), "both": (0, 1)}


def read(path: Path, key: str, half: str) -> list[Row]:
    with path.open(encoding="utf-8", newline="") as lines:
        rows = csv.DictReader(lines, delimiter="\t")
        return [row for row in rows if crc32(row[key].encode()) % 2 in HALVES[half]]


def main() -> None:
    parser = argparse.ArgumentParser(description="Score the lexicon on labelled data.")
    parser.add_argument("folder", type=Path)
    parser.add_argument("--half", choices=HALVES, default="both")
    parser.add_argument("--errors", action="store_true", help="list the rows that went wrong")
    args = parser.parse_args()
    lexicon = load()
    steals = read(args.folder / "steals.tsv", "new", args.half)
    words = read(args.folder / "words.tsv", "word", args.half)

    def report(title: str, rows: list[Row], is_wrong: Callable[[Row], bool]) -> None:
        wrong = [row for row in rows if is_wrong(row)]
        print(f"{title:40} {len(wrong):3} of {len(rows):4} {len(wrong) / max(len(rows), 1):7.2%}")
        for row in wrong if args.errors else ():
            print("   ", *row.values())

    def labelled(rows: list[Row], verdict: str) -> list[Row]:
        return [row for row in rows if row["verdict"] == verdict]

    def barred(row: Row, roots: bool = False) -> bool:
        return lexicon.judge(row["old"], row["new"], roots).same_meaning

    def stands(row: Row) -> bool:
        return lexicon.check(row["word"]).valid

    look_alikes = [row for row in labelled(steals, "allow") if row["kind"].startswith("hard")]
    ordinary = [row for row in labelled(steals, "allow") if row not in look_alikes]
    derived = labelled(steals, "derived")
    report("inflections accepted", labelled(steals, "refuse"), lambda row: not barred(row))
    report("true steals refused", ordinary, barred)
    report("look-alikes refused", look_alikes, barred)
    report("derivations refused", derived, barred)
    report("under roots: derivations accepted", derived, lambda row: not barred(row, roots=True))
    report("under roots: true steals refused", ordinary, lambda row: barred(row, roots=True))
    report("under roots: look-alikes refused", look_alikes, lambda row: barred(row, roots=True))
    report("everyday words refused", labelled(words, "accept"), lambda row: not stands(row))
    report("names and abbreviations accepted", labelled(words, "reject"), stands)


if __name__ == "__main__":
    main()
