"""A match as it stands at one version, rendered at most once for each viewer."""

from dataclasses import dataclass, field

from parlor.catalogue import Catalogue
from parlor.matches.log import Entry
from parlor.matches.record import Match
from parlor.matches.showing import ShownMatch, show


@dataclass(slots=True)
class Update:
    match: Match
    entry: Entry | None = None
    """The step that the request made, now or when its key was first used."""
    repeated: bool = False
    frames: dict[tuple[int | None, int], bytes] = field(default_factory=dict)
    """Stream frames, by seat and the last event that the reader had."""
    _shown: dict[int | None, ShownMatch] = field(default_factory=dict)

    def shown(self, seat: int | None, catalogue: Catalogue) -> ShownMatch:
        if seat not in self._shown:
            self._shown[seat] = show(self.match, seat, catalogue)
        return self._shown[seat]
