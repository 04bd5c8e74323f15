"""The trading floor that Gammut, Progressive Gammut, Pit, Bourse and Panic share."""
