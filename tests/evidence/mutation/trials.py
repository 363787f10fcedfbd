"""Run tests against mutants, each in a forked process. No file is ever changed."""

import gc
import marshal
import os
import resource
import signal
import sys
import threading
from collections import Counter, defaultdict
from contextlib import suppress
from ctypes import c_int
from functools import partial
from importlib import import_module
from importlib.machinery import SourceFileLoader
from itertools import pairwise
from multiprocessing import Manager, RawValue
from pathlib import Path
from time import process_time, sleep
from types import CodeType, FunctionType
from typing import NamedTuple

import pytest
from hypothesis import Phase, settings

from tests.evidence.mutation.mutants import Mutant, compiled

SURVIVED, KILLED, TIMEOUT, BROKEN = "survived", "killed", "timeout", "broken"
OUTCOMES = {0: SURVIVED, 10: KILLED, 11: TIMEOUT, -signal.SIGPROF: TIMEOUT}
OPTIONS = ["--assert=plain", "-m", "not slow", "-pno:terminal", "-pno:cacheprovider", "-pno:xdist"]
MEMORY = 2 * 2**30
IDLE_SECONDS = 8


def in_forks(jobs):
    """The index and the outcome of each job as it ends, with one process to a core."""
    running = {}

    def reap():
        pid, status = os.wait()
        return running.pop(pid), OUTCOMES.get(os.waitstatus_to_exitcode(status), BROKEN)

    for index, job in enumerate(jobs):
        if not (pid := os.fork()):
            try:
                resource.setrlimit(resource.RLIMIT_AS, (MEMORY, MEMORY))
                job()
                os._exit(0)
            finally:
                os._exit(1)
        running[pid] = index
        if len(running) == os.cpu_count():
            yield reap()
    while running:
        yield reap()


class Referee:
    """A pytest plugin that ends the process at the first failure, or when a test overruns."""

    def __init__(self, tests=(), seconds=None, begun=None):
        self.tests, self.seconds, self.begun = tests, seconds, begun

    def pytest_sessionstart(self):
        _do_not_shrink()

    def pytest_collectreport(self, report):
        if report.failed:
            os._exit(10)

    @pytest.hookimpl(tryfirst=True)
    def pytest_runtest_makereport(self, call):
        if call.excinfo and not call.excinfo.errisinstance(pytest.skip.Exception):
            os._exit(10)

    def pytest_runtestloop(self, session):
        items = {item.nodeid: item for item in session.items}
        # A test's name may hold a value that the mutant changes. The tests then run as collected.
        is_as_surveyed = items.keys() == self.seconds.keys()
        self.run([items[test] for test in self.tests] if is_as_surveyed else session.items)
        os._exit(0)

    def run(self, items):
        threading.Thread(target=_end_a_deadlock).start()
        for item, following in zip(items, [*items[1:], None], strict=False):
            self.begun.value += 1
            signal.setitimer(signal.ITIMER_PROF, 1 + 5 * self.seconds.get(item.nodeid, 0))
            item.ihook.pytest_runtest_protocol(item=item, nextitem=following)


class Trial(NamedTuple):
    mutant: Mutant
    tests: tuple[str, ...]
    # How many of the tests were begun, in memory that is shared with the forked process.
    begun: c_int


class Survey(NamedTuple):
    """What the tests do with no mutant in place."""

    # By test, its processor time.
    seconds: dict
    # By file and line, the tests that run it.
    visitors: dict
    # The files and names of the functions that are called.
    called: set
    modules: list


class Trials:
    """A pytest plugin that collects the tests once, and then forks for each mutant."""

    def __init__(self, tests, mutants):
        self.arguments, self.mutants = [*OPTIONS, *tests], mutants
        # By function, the tests that have killed its mutants, and how lately.
        self.killers = defaultdict(Counter)
        self.outcomes = None

    def pytest_sessionstart(self):
        _do_not_shrink()

    def pytest_runtestloop(self, session):
        self.session, self.items = session, {item.nodeid: item for item in session.items}
        if session.testsfailed:
            pytest.exit("the tests cannot be collected")
        self.prepare()
        trials, kills, found = [], [], [None] * len(self.mutants)

        def job(mutant):
            trials.append(Trial(mutant, self.tests_of(mutant), RawValue("i")))
            return partial(self.hold, trials[-1])

        for index, outcome in in_forks(map(job, self.mutants)):
            found[index] = outcome
            if outcome != SURVIVED:
                kills.append(trials[index])
                mutant, tests, begun = trials[index]
                for killer in tests[: begun.value][-1:]:
                    self.killers[mutant.path, mutant.function][killer] = len(kills)
        _insist([partial(self.hold, control) for control in self.controls(kills)])
        self.outcomes = found
        return True

    def prepare(self):
        with Manager() as manager:
            shared = manager.list()
            _insist([lambda: shared.append(self.surveyed())])
            [self.survey] = shared
        # Some modules are imported lazily. A function can be replaced only once it exists, and
        # what is imported here is not imported again for each mutant.
        for module in (*{mutant.module for mutant in self.mutants}, *self.survey.modules):
            # A module that a test made for itself cannot be found.
            with suppress(ImportError):
                import_module(module)
        self.functions = defaultdict(list)
        for found in gc.get_objects():
            if type(found) is FunctionType:
                self.functions[_place(found.__code__)].append(found)
        gc.freeze()

    def surveyed(self):
        survey, paths = Survey({}, defaultdict(set), set(), []), {m.path for m in self.mutants}
        self.session.config.pluginmanager.register(Referee())
        loaded = set(sys.modules)

        def trace(frame, *_):
            if frame.f_code.co_filename not in paths:
                return None
            survey.called.add(_place(frame.f_code))
            survey.visitors[frame.f_code.co_filename, frame.f_lineno].add(name)
            return trace

        for name, item in self.items.items():
            started = process_time()
            for watch in (sys.settrace, threading.settrace):
                watch(trace)
            # With no next test every fixture is torn down, so its lines count for each user.
            item.ihook.pytest_runtest_protocol(item=item, nextitem=None)
            sys.settrace(None)
            survey.seconds[name] = process_time() - started
        survey.modules.extend(name for name in sys.modules if name not in loaded)
        return survey

    def is_replaceable(self, mutant):
        """Can the mutant take effect without a fresh import?"""
        return (mutant.path, mutant.function) in self.survey.called

    def tests_of(self, mutant):
        """Those that reach the changed statement: the latest killers first, then the quickest."""
        tests, lately = self.items, self.killers[mutant.path, mutant.function]
        if self.is_replaceable(mutant):
            visitors = (self.survey.visitors.get((mutant.path, n), ()) for n in mutant.lines)
            tests = set().union(*visitors)
        return tuple(sorted(tests, key=lambda one: (-lately[one], self.survey.seconds[one], one)))

    def controls(self, kills):
        """A kill counts only if the unchanged code passes the same tests in the same order."""
        runs = {}
        for mutant, tests, begun in kills:
            way = "" if self.is_replaceable(mutant) else mutant.path
            runs[way, *tests[: begun.value]] = mutant
        # In sorted order, a run comes just before one that starts with it and so includes it.
        for run, following in pairwise([*sorted(runs), ()]):
            if following[: len(run)] != run:
                path = runs[run].path
                unchanged = runs[run]._replace(code=compiled(Path(path).read_text("utf-8"), path))
                yield Trial(unchanged, run[1:], RawValue("i"))

    def hold(self, trial):
        os.dup2(os.open(os.devnull, os.O_WRONLY), 2)
        mutant, referee = trial.mutant, Referee(trial.tests, self.survey.seconds, trial.begun)
        code, place = marshal.loads(mutant.code), (mutant.path, mutant.function)
        if not self.is_replaceable(mutant):
            self.reimport(code, referee)
        [body] = (inner for inner in _codes(code) if _place(inner) == place)
        for function in self.functions[place]:
            if function.__code__.co_freevars != body.co_freevars:
                self.reimport(code, referee)
            function.__code__ = body
        self.session.config.pluginmanager.register(referee)
        referee.pytest_runtestloop(self.session)

    def reimport(self, code, referee):
        """Start again from the imports, with this module's code replaced."""
        for name in [name for name in sys.modules if name.startswith(("plycheck", "tests"))]:
            del sys.modules[name]
        load = SourceFileLoader.get_code
        SourceFileLoader.get_code = lambda loader, name: (
            code if loader.path == code.co_filename else load(loader, name)
        )
        status = pytest.main(self.arguments, [referee])
        os._exit(10 if status == pytest.ExitCode.USAGE_ERROR else 1)  # conftest.py's imports fail


def _do_not_shrink():
    settings.register_profile("unshrunk", settings(), phases=[Phase.explicit, Phase.generate])
    settings.load_profile("unshrunk")


def _insist(jobs):
    if {outcome for _, outcome in in_forks(jobs)} - {SURVIVED}:
        pytest.exit("the tests fail with no mutant in place")


def _end_a_deadlock():
    """Tests are timed by the processor, which a deadlock does not use."""
    before = -1
    while (now := process_time()) > before + 0.001:
        before = now
        sleep(IDLE_SECONDS)
    os._exit(11)


def _place(code):
    return code.co_filename, code.co_qualname


def _codes(code):
    yield code
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _codes(constant)


def outcomes(tests, mutants):
    trials = Trials(tests, mutants)
    pytest.main(trials.arguments, [trials])
    return trials.outcomes or sys.exit(f"{' '.join(tests)} must pass first")
