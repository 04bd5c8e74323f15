"""Faults and the calling of them, for Flinche, Muggins and Dominoes."""

from parlor_cards.faults.game import FaultGame
from parlor_cards.faults.shapes import (
    FAULT_EVENTS,
    CallFault,
    CardGiven,
    Fault,
    FaultOptions,
    FaultState,
    FaultView,
)
from parlor_cards.faults.turn import Turn

__all__ = [
    "FAULT_EVENTS",
    "CallFault",
    "CardGiven",
    "Fault",
    "FaultGame",
    "FaultOptions",
    "FaultState",
    "FaultView",
    "Turn",
]
