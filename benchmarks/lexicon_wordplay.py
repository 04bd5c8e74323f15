"""Race `Lexicon.anagrams` against Debian's `wordplay` on the same word list, in CPU time.

python benchmarks/lexicon_wordplay.py ["florence nightingale" [MAX_WORDS]]
"""

import argparse
import resource
import shutil
import subprocess
import tempfile
import time
from pathlib import Path
from string import ascii_lowercase

from parlor_words.lexicon import letters_of, load

WORDPLAY = shutil.which("wordplay") or "/usr/games/wordplay"


def main() -> None:
    parser = argparse.ArgumentParser(description="Race the lexicon against wordplay.")
    parser.add_argument("name", nargs="?", default="florence nightingale")
    parser.add_argument("max_words", nargs="?", type=int, default=4)
    args = parser.parse_args()
    lexicon = load()

    start = time.process_time()
    ours = list(lexicon.anagrams(args.name, args.max_words))
    our_time = time.process_time() - start

    with tempfile.TemporaryDirectory() as folder:
        words = Path(folder, "words.txt")
        words.write_text("\n".join(sorted(lexicon.search(1).words(ascii_lowercase * 20))) + "\n")
        # Phrases alone (s), with repeated words (a), the name itself (i) and words like NTH (v).
        command = [WORDPLAY, letters_of(args.name), f"-saivd{args.max_words}", "-f", str(words)]
        printed = subprocess.run(command, capture_output=True, text=True, check=True).stdout
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    their_time = usage.ru_utime + usage.ru_stime

    theirs = {tuple(sorted(line.lower().split())) for line in printed.splitlines() if line.strip()}
    print(f"lexicon  {len(ours):8} phrases in {our_time:.2f} s")
    print(f"wordplay {len(theirs):8} phrases in {their_time:.2f} s")
    print(f"{their_time / our_time:.1f} times as fast")
    if sorted(tuple(sorted(phrase)) for phrase in ours) != sorted(theirs):
        raise SystemExit("The phrases differ.")
    print("The phrases are the same.")


if __name__ == "__main__":
    main()
