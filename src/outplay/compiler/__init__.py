"""Translates a game's rules and a search kernel, both written in Python, into one piece of native code."""
