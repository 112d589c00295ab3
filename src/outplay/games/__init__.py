"""The built-in games. They are subclasses like any other, and use only documented hints."""

BUILT_IN = {
    "tictactoe": "tictactoe.TicTacToe",
    "connect4": "connect4.ConnectFour",
    "kalah": "kalah.Kalah",
    "othello": "othello.Othello",
    "checkers": "checkers.Checkers",
    "chess": "chess.Chess",
    "go": "go.Go",
    "hex": "hex.Hex",
    "pig": "pig.Pig",
    "hearts": "hearts.Hearts",
    "leduc": "leduc.Leduc",
    "tree": "tree.Tree",
}
