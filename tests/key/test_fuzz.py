"""A damaged fixture gives verdicts or a refusal. PLYCHECK_FUZZ sets the number of cases."""

from pathlib import Path

from hypothesis import given, settings
from hypothesis import strategies as st

from plycheck.key.reader import parse_fixture
from plycheck.key.verify import verify_problems
from plycheck_spec.errors import InputError
from tests.formats.test_properties import CASES, PIECES
from tests.key.test_fixtures import CLEAN
from tests.key.test_report import QUIZ

EDITS = st.tuples(
    st.integers(0, len(QUIZ)), st.integers(0, 6), st.sampled_from(["", "'", "true", *PIECES])
)


@settings(max_examples=CASES)
@given(st.sampled_from([CLEAN, QUIZ]), st.lists(EDITS, min_size=1, max_size=2))
def test_a_damaged_fixture_is_judged_or_refused(text, edits):
    for place, length, piece in edits:
        place %= len(text)
        text = text[:place] + piece + text[place + length :]
    try:
        report = verify_problems([parse_fixture(text, Path("quiz.toml"))])
    except InputError:
        return
    assert report.claims
    # The judge turns a crash into a failed claim, with the exception's name as its reason.
    assert not [finding for finding in report.failures if "Error(" in finding.reason]
