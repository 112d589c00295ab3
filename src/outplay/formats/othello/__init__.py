"""OBF, GGF and transcripts."""
