"""python-chess as the other party to our PGN.

`read FILE` prints the last position of each game. `write COUNT` prints random games, each with
its last position in the tag `Last` and its SAN in the tag `Moves`.
"""

import random
import sys

import chess
import chess.pgn

# Rich in castling, en passant, promotion, pins and pieces that need telling apart.
STARTS = [
    chess.STARTING_FEN,
    "r3k2r/pppppppp/8/8/8/8/PPPPPPPP/R3K2R b KQkq - 3 12",
    "4k3/pppp4/8/4PPPP/pppp4/8/4PPPP/4K3 w - - 0 30",
    "8/PPPP2k1/8/8/8/8/1K2pppp/8 b - - 0 50",
    "qq1nn1kr/q4ppp/8/8/8/8/Q4PPP/QQ1NN1KR w - - 0 1",
]


def read(path: str) -> None:
    with open(path, encoding="utf-8") as file:
        while game := chess.pgn.read_game(file):
            if game.errors:
                raise game.errors[0]
            print(game.end().board().fen())


def write(count: int) -> None:
    rng = random.Random(1)
    for index in range(count):
        board = chess.Board(STARTS[index % len(STARTS)])
        game = chess.pgn.Game()
        game.setup(board)
        node: chess.pgn.GameNode = game
        moves = []
        for _ in range(rng.randrange(160)):
            legal = list(board.legal_moves)
            if not legal:
                break
            rare = [move for move in legal if board.is_castling(move) or board.is_en_passant(move)]
            move = rng.choice(rare if rare and rng.random() < 0.5 else legal)
            parent, node = node, node.add_variation(move)
            if rng.random() < 0.05:
                parent.add_variation(rng.choice(legal), comment="or (this); 1-0", nags=[2])
                node.comment = "[%clk 0:01:00] a remark"
            moves.append(board.san_and_push(move))
        game.headers.update(Last=board.fen(), Moves=" ".join(moves), Result=board.result())
        print(game.accept(chess.pgn.StringExporter()), end="\n\n")


if __name__ == "__main__":
    if sys.argv[1] == "read":
        read(sys.argv[2])
    else:
        write(int(sys.argv[2]))
