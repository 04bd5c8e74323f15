"""The games of the Gammut booklet (1904)."""
