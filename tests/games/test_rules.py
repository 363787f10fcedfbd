"""The rules of the built-in games, against published counts and against plain rewrites."""

from fractions import Fraction
from random import Random

import pytest

from plycheck import END, MAX, MIN, InputError, LimitError
from plycheck.answers.search import count, search, unfold
from plycheck.api import solve
from plycheck.games import NAMES, load_game


def random_states(game, games=20):
    stream = Random(1)
    for _ in range(games):
        yield (state := game.first)
        while game.turn(state) is not END:
            yield (state := game.play(state, stream.choice(game.moves(state))))


def test_tic_tac_toe_has_its_known_size():
    size = count("tic-tac-toe")
    assert (size.nodes, size.positions, size.games) == (549_946, 5_478, 255_168)
    assert (size.max_wins, size.draws, size.min_wins) == (131_184, 46_080, 77_904)
    assert (size.depth, size.complete) == (9, True)


def test_connect_four_has_its_known_positions():
    size = count("connect-four", depth=7)  # OEIS A212693
    assert size.positions_by_depth == (1, 7, 49, 238, 1120, 4263, 16422, 54859)
    assert size.nodes_by_depth[-2:] == (7**6, 7**7 - 7)
    assert not size.complete


def test_a_count_without_a_depth_stops_and_says_so():
    assert not count("nim", position=10_000).complete


def test_a_count_past_its_limit_is_refused(monkeypatch):
    monkeypatch.setattr("plycheck.answers.search.counting.MOST_POSITIONS", 1 + 7 + 49)
    assert count("connect-four", depth=2).positions == 57
    with pytest.raises(LimitError, match="smaller depth"):
        count("connect-four", depth=3)


def test_nim_with_five_unfolds_into_the_course_tree():
    tree = unfold("nim", position=5)
    leaves = [value for value in tree.values if value is not None]
    assert (len(tree), leaves.count(1), leaves.count(-1)) == (28, 6, 7)
    assert [tree.actions[child] for child in tree.children(0)] == ["1", "2", "3"]
    assert solve(tree).value == -1


@pytest.mark.parametrize("name", [*NAMES, "examples/my_game.py:MyGame"])
def test_an_unfolded_game_has_the_value_of_its_search(name):
    tree, searched = unfold(name, 3), search(name, algorithm="minimax", depth=3)
    assert (solve(tree).value, len(tree)) == (searched.value, searched.nodes)


def test_a_large_game_is_not_unfolded():
    with pytest.raises(LimitError, match="too large to unfold"):
        unfold("nim", position=40)


@pytest.mark.parametrize("name", NAMES)
def test_every_position_reads_back(name):
    game = load_game(name)
    for state in random_states(game):
        assert game.parse(game.write(state)) == state


def test_connect_four_agrees_with_counting_on_the_grid():
    game = load_game("connect-four")
    windows = [
        [(row + k * down, column + k * right) for k in range(4)]
        for row in range(6)
        for column in range(7)
        for down, right in [(0, 1), (1, 0), (1, 1), (1, -1)]
        if row + 3 * down < 6 and 0 <= column + 3 * right < 7
    ]
    for state in random_states(game, 40):
        rows = game.write(state).split("/")
        held = ["".join(sorted(rows[r][c] for r, c in window)) for window in windows]
        won = ("XXXX" in held) - ("OOOO" in held)
        assert (game.turn(state) is END) == bool(won or "." not in rows[0])
        x, o = (
            3 * [row[3] for row in rows].count(side)
            + 2 * held.count(".." + side * 2)
            + 5 * held.count("." + side * 3)
            for side in "XO"
        )
        end = won * (1000 + "".join(rows).count("."))
        assert game.value(state) == (end if game.turn(state) is END else x - o)


def test_a_full_connect_four_board_is_a_draw():
    game = load_game("connect-four", position="121212212121343434434343565656656565777777")
    assert (game.turn(game.first), game.value(game.first)) == (END, 0)


@pytest.mark.parametrize(
    ("name", "evaluation"),
    [("tic-tac-toe", "lines"), ("connect-four", "features"), ("connect-four", "zero")],
)
def test_a_win_outranks_any_evaluation(name, evaluation):
    game = load_game(name, evaluation=evaluation)
    for state in random_states(game):
        decided = game.turn(state) is END and game.outcome(state) != 0
        assert (abs(game.value(state)) >= game.least_win()) == decided


def test_the_centre_opens_four_lines():
    game = load_game("tic-tac-toe", position="b2", evaluation="lines")
    assert game.value(game.first) == Fraction(4, 10)


@pytest.mark.parametrize(
    "typed", ["a1 b2 c1", "A1, B2, C1", "x.x/.o./...", "X_X _O_ ___", "X.X\r\n.O.\r\n...\r\n"]
)
def test_a_position_as_people_type_it(typed):
    game = load_game("Tic Tac Toe", position=typed)
    assert game.write(game.first) == "X.X/.O./..."
    assert game.turn(game.first) is MIN


@pytest.mark.parametrize(
    ("name", "position", "cause"),
    [
        ("tic-tac-toe", "XX./.../...", "2 X and 0 O"),
        ("tic-tac-toe", "XXX/OOO/...", "after X had won"),
        ("tic-tac-toe", "X.../O./...", "rows have 4, 2, 3"),
        ("tic-tac-toe", "X0./.../...", "not '0'"),
        ("tic-tac-toe", "a1 a1", "move 2 .* not a legal move"),
        ("connect-four", "1111111", "move 7"),
        ("connect-four", "12121212", "the game is over"),
        ("connect-four", "..X..../" + "......./" * 5, "floats in column 3"),
        ("nim", "-3", "is the pile"),
        ("nim", "9" * 5000, "limit of 10,000"),
        ("pacman", "pacman 0,0", "no open cell"),
        ("pacman", "food 2,3", "no food at 2,3"),
        ("pacman", "ghost 1,1 up", "cannot read 'ghost 1,1 up'"),
        ("pacman", "ghost 2,1; ghost 3,1", "the maze has 1"),
        ("chess", None, "no game 'chess'"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_an_impossible_position_is_refused(name, position, cause):
    with pytest.raises(InputError, match=cause):
        load_game(name, position=position)


def test_nim_can_start_with_min():
    assert search("nim", position="5 min").value == 1
    assert load_game("nim", position=5).turn((5, MAX)) is MAX
