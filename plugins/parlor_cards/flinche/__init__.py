"""Gammutized Flinche: build A to J in the centre, and be first to empty your Load."""

from parlor_cards.flinche.game import Flinche

__all__ = ["Flinche"]
