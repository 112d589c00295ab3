"""Records and tables, as text and back. A game brings files of its own by returning a `Format`."""

from outplay.formats.protocol import Format, Record, Verdict

__all__ = ["Format", "Record", "Verdict"]
