"""Records and tables, as text and back. A game brings files of its own by returning a `Format`."""

from outplay.formats.dialects import Dialect
from outplay.formats.protocol import Format, Record
from outplay.formats.transcripts import Entry, Transcript, Variation

__all__ = ["Dialect", "Entry", "Format", "Record", "Transcript", "Variation"]
