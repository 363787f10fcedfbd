"""Run tests against mutants, each in a forked process. No file is ever changed."""

import gc
import os
import resource
import signal
import sys
import threading
from collections import defaultdict
from functools import partial
from importlib import import_module
from importlib.machinery import SourceFileLoader
from multiprocessing import Manager
from pathlib import Path
from time import process_time, sleep
from types import CodeType, FunctionType

import pytest
from hypothesis import Phase, settings

SURVIVED, KILLED, TIMEOUT, BROKEN = "survived", "killed", "timeout", "broken"
OUTCOMES = {0: SURVIVED, 10: KILLED, 11: TIMEOUT, -signal.SIGPROF: TIMEOUT}
OPTIONS = ["--assert=plain", "-m", "not slow", "-pno:terminal", "-pno:cacheprovider", "-pno:xdist"]
MEMORY = 2 * 2**30
IDLE_SECONDS = 8


def in_forks(jobs):
    """The outcome of each job, with one process to a core."""
    outcomes, running = [None] * len(jobs), {}

    def reap():
        pid, status = os.wait()
        outcomes[running.pop(pid)] = OUTCOMES.get(os.waitstatus_to_exitcode(status), BROKEN)

    for index, job in enumerate(jobs):
        if len(running) == os.cpu_count():
            reap()
        if not (pid := os.fork()):
            try:
                resource.setrlimit(resource.RLIMIT_AS, (MEMORY, MEMORY))
                job()
                os._exit(0)
            finally:
                os._exit(1)
        running[pid] = index
    while running:
        reap()
    return outcomes


class Referee:
    """A pytest plugin that ends the process at the first failure, or when a test overruns."""

    def __init__(self, seconds):
        self.seconds = seconds

    def pytest_sessionstart(self):
        settings.register_profile("unshrunk", settings(), phases=[Phase.explicit, Phase.generate])
        settings.load_profile("unshrunk")

    def pytest_collectreport(self, report):
        if report.failed:
            os._exit(10)

    @pytest.hookimpl(tryfirst=True)
    def pytest_runtest_makereport(self, call):
        if call.excinfo and not call.excinfo.errisinstance(pytest.skip.Exception):
            os._exit(10)

    def pytest_runtestloop(self, session):
        self.run(session.items)
        os._exit(0)

    def run(self, items):
        threading.Thread(target=_end_a_deadlock).start()
        items = sorted(items, key=lambda item: self.seconds.get(item.nodeid, 0))
        for item, following in zip(items, [*items[1:], None], strict=False):
            signal.setitimer(signal.ITIMER_PROF, 1 + 5 * self.seconds.get(item.nodeid, 0))
            item.ihook.pytest_runtest_protocol(item=item, nextitem=following)


class Trials(Referee):
    """Collects the tests once, and then forks for each mutant."""

    def __init__(self, tests, mutants):
        super().__init__({})
        self.arguments, self.mutants = [*OPTIONS, *tests], mutants
        self.outcomes = None

    def pytest_collectreport(self, report):
        pass

    def pytest_runtestloop(self, session):
        self.items = session.items
        # A function can be replaced only once it exists, and some modules are imported lazily.
        for module in {mutant.module for mutant in self.mutants}:
            import_module(module)
        with Manager() as manager:
            shared = manager.dict()
            self.insist([partial(self.survey, shared)])
            self.seconds, self.callers = shared["seconds"], shared["callers"]
        self.functions = defaultdict(list)
        for found in gc.get_objects():
            if type(found) is FunctionType:
                self.functions[_place(found.__code__)].append(found)
        gc.freeze()
        # A kill counts only if the unchanged code passes the same tests in the same order.
        controls = {self.callers.get((m.path, m.function), m.path): m for m in self.mutants}
        unchanged = (m._replace(source=Path(m.path).read_text("utf-8")) for m in controls.values())
        self.insist([partial(self.trial, control) for control in unchanged])
        self.outcomes = in_forks([partial(self.trial, mutant) for mutant in self.mutants])
        return True

    def insist(self, jobs):
        if set(in_forks(jobs)) - {SURVIVED}:
            pytest.exit("the tests fail with no mutant in place")

    def survey(self, shared):
        """Find how long each test takes, and which functions it calls."""
        seconds, callers = {}, defaultdict(set)
        for index, item in enumerate(self.items):
            called, started = set(), process_time()
            for watch in (sys.settrace, threading.settrace):
                watch(lambda frame, *_, add=called.add: add(_place(frame.f_code)))
            # With no next test every fixture is torn down, so its calls count for each user.
            item.ihook.pytest_runtest_protocol(item=item, nextitem=None)
            sys.settrace(None)
            seconds[item.nodeid] = process_time() - started
            for place in called:
                callers[place].add(index)
        shared.update(seconds=seconds, callers={k: frozenset(v) for k, v in callers.items()})

    def trial(self, mutant):
        os.dup2(os.open(os.devnull, os.O_WRONLY), 2)
        code, place = compile(mutant.source, mutant.path, "exec"), (mutant.path, mutant.function)
        if place not in self.callers:
            self.reimport(code)
        [body] = (inner for inner in _codes(code) if _place(inner) == place)
        for function in self.functions[place]:
            if function.__code__.co_freevars != body.co_freevars:
                self.reimport(code)
            function.__code__ = body
        self.run([self.items[index] for index in sorted(self.callers[place])])

    def reimport(self, code):
        """Start again from the imports, with this module's code replaced, and run every test."""
        for name in [name for name in sys.modules if name.startswith(("plycheck", "tests"))]:
            del sys.modules[name]
        load = SourceFileLoader.get_code
        SourceFileLoader.get_code = lambda loader, name: (
            code if loader.path == code.co_filename else load(loader, name)
        )
        status = pytest.main(self.arguments, [Referee(self.seconds)])
        os._exit(10 if status == pytest.ExitCode.USAGE_ERROR else 1)  # conftest.py's imports fail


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
