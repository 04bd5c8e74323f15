import os
from pathlib import Path

import pytest


@pytest.fixture
def stored(request):
    """Compare text with a file in playthroughs/ beside the test. REWRITE=1 writes it anew."""

    def compare(name, text):
        path = Path(request.path).parent / "playthroughs" / f"{name}.txt"
        if os.environ.get("REWRITE"):
            path.parent.mkdir(exist_ok=True)
            path.write_text(text)
        assert text.splitlines() == path.read_text().splitlines()

    return compare
