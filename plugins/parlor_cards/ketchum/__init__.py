"""Ketchum: turn cards in turn, and be first to call a duplicate."""

from parlor_cards.ketchum.game import Ketchum

__all__ = ["Ketchum"]
