"""The games of the Anagrams booklet."""
