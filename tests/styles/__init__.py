"""Small games, each written in a style of its own. All of them must compile as they are."""
