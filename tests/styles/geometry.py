"""Helpers that the games here import."""


def inside(row, column, size):
    return 0 <= row < size and 0 <= column < size


def neighbours(row, column, size):
    for dr, dc in ((1, 0), (-1, 0), (0, 1), (0, -1)):
        if inside(row + dr, column + dc, size):
            yield row + dr, column + dc


def sign(number):
    return (number > 0) - (number < 0)
