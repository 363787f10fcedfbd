from collections import Counter
from random import Random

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
    ids=range(9),
)
def test_a_bad_maze_is_refused(maze, cause):
    with pytest.raises(InputError, match=cause):
        load_game("pacman", maze=maze)


def test_only_pacman_takes_a_maze():
    with pytest.raises(InputError, match="takes a maze"):
        load_game("nim", maze="small")


def test_each_ghost_on_the_cell_costs_500():
    maze = "%%%%%%%\n%.P GG%\n%%%%%%%"
    game, state = after("ghost 3,1 west; ghost 3,1 west", maze=maze)
    assert game.value(game.play(state, "east")) == -1001


HUNT = "%%%%%%%%%\n%.Po  G %\n%%%%%%%%%\n"


def test_a_capsule_scares_a_ghost_which_is_eaten_from_half_a_cell_away():
    game, state = after("east west", maze=HUNT)
    assert game.write(state) == (
        "pacman 3,1; ghost 5.5,1 west scared 39; food 1,1; capsules; eaten 0; moves 1; turn 0"
    )
    assert game.show(state).split("\n")[1] == "%. P  g %"
    game, state = after("east west east west stop west", maze=HUNT)
    assert game.value(state) == 197
    assert "ghost 6,1; " in game.write(state)


@pytest.mark.parametrize(("move", "cell"), [("east", "7,1 east"), ("west", "6,1 west")])
def test_a_ghost_whose_time_ends_halfway_is_rounded_up(move, cell):
    game, state = after("ghost 6,1 scared 1; turn 1", maze=HUNT)
    assert f"ghost {cell};" in game.write(game.play(state, move))


def test_a_maze_with_much_food_has_time_to_eat_it():
    game, state = after("east " * 300, maze="P" + "." * 300 + "\n")
    assert (game.outcome(state), game.value(state)) == (1, 3200)


@pytest.mark.parametrize(
    ("position", "cause"),
    [
        ("ghost 5.5,1 west", "must be scared"),
        ("ghost 5.5,1 north scared 3", "one open cell to the next"),
        ("ghost 5,1 scared 41", "from 0 to 40"),
        ("ghost 2.5,1 west scared 9", "has been eaten"),
        ("capsules 4,1", "no capsule at 4,1"),
        ("eaten 2", "from 0 to 1"),
    ],
)
def test_an_impossible_position_is_refused(position, cause):
    with pytest.raises(InputError, match=cause):
        after(position, maze=HUNT)


class Model:
    """The rules once more, on coordinates and distances instead of cells."""

    WAYS = (("north", 0, 1), ("west", -1, 0), ("east", 1, 0), ("south", 0, -1))

    def __init__(self, maze):
        rows = enumerate(reversed(maze.split("\n")))
        self.marks = {(x, y): mark for y, row in rows for x, mark in enumerate(row)}
        self.homes = sorted(xy for xy, mark in self.marks.items() if mark == "G")
        self.at = [*(xy for xy, mark in self.marks.items() if mark == "P"), *self.homes]
        self.last, self.scared = [(0, 0)] * len(self.at), [0] * len(self.at)
        self.score, self.over, self.seen = 0, False, Counter()

    def moves(self, agent):
        x, y = self.at[agent]
        if x % 1 or y % 1:
            return {name: (i, j) for name, i, j in self.WAYS if (i, j) == self.last[agent]}
        ways = {name: (i, j) for name, i, j in self.WAYS if self.marks[x + i, y + j] != "%"}
        if not agent:
            return ways | {"stop": (0, 0)}
        return {
            name: (i, j) for name, (i, j) in ways.items() if (-i, -j) != self.last[agent]
        } or ways

    def play(self, agent, move):
        i, j = self.last[agent] = self.moves(agent)[move]
        (x, y), speed = self.at[agent], 0.5 if self.scared[agent] else 1
        self.at[agent] = x, y = x + i * speed, y + j * speed
        if self.scared[agent] == 1:
            self.at[agent] = int(x + 0.5), int(y + 0.5)
            self.seen["rounded"] += self.at[agent] != (x, y)
        self.scared[agent] = max(0, self.scared[agent] - 1)
        won = not agent and self.eat()
        for ghost in [agent] if agent else range(1, len(self.at)):
            if sum(abs(a - b) for a, b in zip(self.at[0], self.at[ghost], strict=True)) <= 0.7:
                self.collide(ghost, won)

    def eat(self):
        mark, self.marks[self.at[0]] = self.marks[self.at[0]], " "
        if mark == "o":
            self.scared[1:] = [40] * len(self.homes)
        self.over = "." not in self.marks.values()
        self.score += -1 + 10 * (mark == ".") + 500 * self.over
        return self.over

    def collide(self, ghost, won):
        if self.scared[ghost]:
            self.seen["eaten"] += 1
            self.score += 200
            self.at[ghost], self.last[ghost], self.scared[ghost] = self.homes[ghost - 1], (0, 0), 0
        elif not won:
            self.score, self.over = self.score - 500, True


def test_random_games_follow_a_model_and_every_position_can_be_typed():
    # One ghost is walled off, so that its time can run out.
    maze = "%%%%%%%%%\n%oPoo. G%\n%o%% %% %\n%.     .%\n%%%%%%%%%\n%   %%%%%\n% G %%%%%\n%%%%%%%%%"
    game, stream, seen = load_game("pacman", maze=maze), Random(0), Counter()
    for _ in range(150):
        state, model, agent = game.first, Model(maze), 0
        while game.turn(state) is not END:
            assert not model.over
            assert list(game.moves(state)) == list(model.moves(agent))
            move = stream.choice(game.moves(state))
            model.play(agent, move)
            state, agent = game.play(state, move), (agent + 1) % 3
            assert game.value(state) == model.score
            assert game.parse(game.write(state)) == state
        assert model.over == (game.outcome(state) != 0)
        assert game.results[0] <= model.score <= game.results[1]
        seen += model.seen
    assert seen["eaten"] > 20
    assert seen["rounded"] > 0
