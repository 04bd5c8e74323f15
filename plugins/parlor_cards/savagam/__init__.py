"""Savagam: a patience for one."""

from parlor_cards.savagam.game import Savagam

__all__ = ["Savagam"]
