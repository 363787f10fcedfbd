import click

from plycheck.cli.common import json_option, say, say_json

STYLES = ("text", "bibtex")
EXAMPLES = """\b
Examples:
  plycheck show
  plycheck show fai8-ex3
  plycheck show fai8-ex3.y-range --cite bibtex
  plycheck show quiz1.value my-course/
"""


@click.command(epilog=EXAMPLES)
@click.argument("words", nargs=-1, metavar="[ID [PATH]...]")
@click.option(
    "--cite",
    is_flag=False,
    flag_value="text",
    metavar="[text|bibtex]",
    help="Print a citation, with the key's version and digest.",
)
@json_option
def command(words: tuple[str, ...], cite: str | None, as_json: bool) -> None:
    """Print a problem of the key, or one claim, with its working.

    With no ID, list the problems. With a PATH, look in your own fixtures.
    """
    from plycheck.key.lookup import find, load_problems
    from plycheck.key.problems import digest
    from plycheck.key.report.citation import Citation
    from plycheck.key.report.description import describe
    from plycheck.key.report.problem import claim_text, index_text, problem_text
    from plycheck.key.report.verdicts import failure_text
    from plycheck.key.verify import verify_problems

    if cite and cite.lower() not in STYLES:
        if words:
            raise click.UsageError(f"--cite takes text or bibtex, not {cite!r}")
        words, cite = (cite,), "text"  # `--cite ID`
    problems = load_problems(*words[1:])
    if not words and not cite:
        listed = {"problems": [problem.to_json() for problem in problems]}
        return say_json(listed) if as_json else say(index_text(problems))

    problem, claim = find(problems, words[0]) if words else (None, None)
    report = verify_problems([problem] if problem else problems)
    findings = [report[claim.id]] if claim else report.claims
    failures = [failure_text(finding) for finding in findings if finding.reason]
    data = findings[0].to_json() if claim else {"claims": [f.to_json() for f in findings]}
    if cite and failures:
        text = "\n\n".join(["Not cited, since a claim fails.", *failures])
    elif cite:
        cited: Citation | None = Citation(digest(problems), report.packaged)
        if problem:
            told = describe(problem, findings if not claim else report.claims, digest(problems))
            cited = (
                next(c for c in told.claims if c.id == claim.id).citation
                if claim
                else told.citation
            )
        text = getattr(cited, cite.lower())
        data = {"citation": text, "digest": digest(problems)}
    elif problem and not claim:
        text, data = problem_text(problem, findings), problem.to_json() | data
    else:
        text = claim_text(findings[0])
    say_json(data) if as_json else say(text)
    if failures:
        raise click.exceptions.Exit(1)
    return None
