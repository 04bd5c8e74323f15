"""Rebuilds the lexicon's data: python -m scripts.lexicon. See docs/lexicon.md."""
