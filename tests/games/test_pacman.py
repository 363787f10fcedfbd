import pytest

from plycheck import END, MAX, InputError
from plycheck.games import load_game

CORRIDOR = "%%%%%%%%\n%.P. G %\n%%%%%%%%\n"


def after(moves, maze=CORRIDOR, **options):
    game = load_game("pacman", maze=maze, position=moves, **options)
    return game, game.first


@pytest.mark.parametrize(
    ("moves", "score", "outcome"),
    [
        ("stop", -1, None),
        ("east", 9, None),
        ("west east east west east", 517, 1),
        ("east west east", -492, -1),  # he walks into the ghost
        ("east west stop west", -492, -1),  # the ghost walks into him
    ],
)
def test_scoring(moves, score, outcome):
    game, state = after(moves)
    assert game.value(state) == score
    assert (game.outcome(state) if game.turn(state) is END else None) == outcome


def test_the_last_food_wins_even_under_a_ghost():
    game, state = after("stop west east", maze="%%%%%\n%P.G%\n%%%%%")
    assert (game.turn(state), game.value(state)) == (END, 508)


def test_a_ghost_never_stops_and_turns_back_only_at_a_dead_end():
    for moves, legal in [
        ("stop", ("west", "east")),
        ("stop west stop", ("west",)),
        ("stop east stop", ("west",)),
    ]:
        game, state = after(moves)
        assert game.moves(state) == legal


def test_ghosts_are_ordered_from_the_bottom_left():
    game, state = after("", maze="%%%%%%\n%G  G%\n%G P.%\n%%%%%%")
    assert "ghost 1,1; ghost 1,2; ghost 4,2" in game.write(state)
    assert game.plies_per_round == 4


def test_the_game_is_drawn_at_the_move_cap():
    game, state = after("moves 199")
    assert game.turn(state) is MAX
    state = game.play(game.play(state, "stop"), "east")
    assert (game.turn(state), game.outcome(state), game.value(state)) == (END, 0, -200)


@pytest.mark.parametrize("evaluation", ["food", "chase"])
def test_a_bonus_is_less_than_a_point(evaluation):
    game, state = after("stop east", evaluation=evaluation)
    assert -1 < game.value(state) < 0


@pytest.mark.parametrize(
    "saved",
    [
        "\ufeff" + CORRIDOR.replace("\n", "\r\n"),
        "\n\n" + CORRIDOR.replace("\n", "  \n") + "\n",
        "".join(f"    {row}\n" for row in CORRIDOR.splitlines()),
        CORRIDOR.replace(" ", "\xa0"),
    ],
)
def test_a_maze_file_as_people_save_it(tmp_path, saved):
    (tmp_path / "maze.lay").write_bytes(saved.encode())
    game = load_game("pacman", maze=str(tmp_path / "maze.lay"))
    assert game.show(game.first) == CORRIDOR.strip()


@pytest.mark.parametrize(
    ("maze", "cause"),
    [
        ("%%%%%\n%Po.%\n%%%%%", "line 2, column 3: capsules"),
        ("%%%%%\n%P#.%\n%%%%%", "line 2, column 3: found '#'"),
        ("%%%%%\n%P.%\n%%%%%", "line 2: this row has 4 cells"),
        ("%%%%%\n%PP.%\n%%%%%", "has 2"),
        ("%%%%%\n%P G%\n%%%%%", "no food"),
        ("%%%%%%\n%P.%G%\n%%%%%%", "walled in"),
        ("P" + "." * 3000 + "\n", "limit of 2,500 cells"),
        ("P." + "G" * 9 + "\n", "limit of 8 ghosts"),
        ("\n", "empty"),
        ("nowhere.lay", "no maze file"),
    ],
    ids=range(10),
)
def test_a_bad_maze_is_refused(maze, cause):
    with pytest.raises(InputError, match=cause):
        load_game("pacman", maze=maze)


def test_only_pacman_takes_a_maze():
    with pytest.raises(InputError, match="takes a maze"):
        load_game("nim", maze="small")
