"""sgfmill as the other side of the SGF tests.

`read` prints the final board, the komi and Black's name for each game on standard input.
`write N` prints N random games, each with its final board as its name.
"""

import random
import sys

from sgfmill import boards, sgf, sgf_grammar, sgf_moves


def stones(board: boards.Board) -> str:
    return "".join(board.get(row, column) or "." for row, column in board.board_points)


def read() -> None:
    for tree in sgf_grammar.parse_sgf_collection(sys.stdin.buffer.read()):
        game = sgf.Sgf_game.from_coarse_game_tree(tree)
        board, moves = sgf_moves.get_setup_and_moves(game)
        for colour, point in moves:
            if point is not None:
                board.play(*point, colour)
        line = f"{stones(board)} {game.get_komi()} {game.get_player_name('b')}\n"
        sys.stdout.buffer.write(line.encode())


def random_game(seed: int) -> bytes:
    """A game with simple ko only, which may go on after passes and give a colour two moves."""
    rng = random.Random(seed)
    size = rng.choices([3, 5, 9, 13, 19], [20, 25, 12, 2, 1])[0]
    game = sgf.Sgf_game(size, encoding=rng.choice(["UTF-8", "ISO-8859-1"]))
    board = boards.Board(size)
    if size >= 9 and seed % 2:
        board.apply_setup(rng.sample(board.board_points, rng.randint(2, 9)), [], [])
        sgf_moves.set_initial_position(game, board)
    colour, ko = rng.choice("bw"), None
    for _ in range(rng.randrange(2 * size * size)):
        point = rng.choice(board.board_points)
        if board.get(*point) or point == ko:
            if rng.random() < 0.8:
                continue
            point = None
        else:
            after = board.copy()
            next_ko = after.play(*point, colour)
            if after.get(*point) is None:
                continue
            board, ko = after, next_ko
        parent = game.get_last_node()
        node = game.extend_main_sequence()
        node.set_move(colour, point)
        if rng.random() < 0.05:
            node.set("C", "a ] b \\ (;B[aa])")
            parent.new_child().set_move(colour, (0, 0))
        if rng.random() < 0.97:
            colour = "w" if colour == "b" else "b"
    game.get_root().set("PW", 'Zoë [3k] "\\')
    game.get_root().set("GN", stones(board))
    return game.serialise()


if sys.argv[1] == "read":
    read()
else:
    for number in range(int(sys.argv[2])):
        sys.stdout.buffer.write(random_game(number))
