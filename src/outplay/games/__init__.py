"""The built-in games. They are subclasses like any other, and use only documented hints."""

BUILT_IN = {
    "tictactoe": "tictactoe.TicTacToe",
    "connect4": "connect4.ConnectFour",
    "kalah": "kalah.Kalah",
    "pig": "pig.Pig",
    "tree": "tree.Tree",
}
