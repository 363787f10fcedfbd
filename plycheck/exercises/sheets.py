"""The question sheet and the solution sheet of a set of exercises, in LaTeX."""

from collections.abc import Iterator, Mapping, Sequence
from math import ceil
from typing import NamedTuple

from plycheck.answers.tree.solution import Solution
from plycheck.answers.uct.result import UctResult
from plycheck.exercises.required_slips import Where
from plycheck.exercises.tasks import TITLES, Task, task
from plycheck.exercises.wrong_answers import wrong_answers
from plycheck.render.figure import figure
from plycheck.render.latex import POINTS, STYLES, fitted, forest
from plycheck.render.layout import lay_out
from plycheck.render.tex import tex
from plycheck.slips import Slip

# A figure wider than this, in points, would shrink too far on an upright page.
UPRIGHT = 760
COLUMNS, NARROW_COLUMNS, NARROW_CELL = 7, 10, 5

PREAMBLE = r"""\documentclass[11pt]{article}
\usepackage[a4paper, @ORIENTATION@, margin=18mm, top=22mm, headsep=6mm]{geometry}
\usepackage{adjustbox, array, enumitem, fancyhdr, forest, multicol}
@STYLES@
\setlength\parindent{0pt}
\setlength\parskip{6pt}
\setlength\headheight{14pt}
\setlength\multicolsep{8pt plus 2pt minus 8pt}
\setlength\maxbalancingoverflow{0pt}
\raggedcolumns
\setlist[enumerate]{label=(\alph*), leftmargin=*, topsep=2pt}
\pagestyle{fancy}
\fancyhead[L]{\sffamily @TITLE@}
\fancyhead[R]{\sffamily @CORNER@}
\fancyfoot[C]{\sffamily\small\thepage}
\newcommand\exercise[2]{\clearpage
  {\sffamily\Large\bfseries Exercise #1}\hfill{\sffamily\small\color{plysoft}#2}\par}
\newcommand\heading[1]{\par\medskip{\sffamily\bfseries #1}\par\nobreak}
\newcommand\blank{\par\nobreak\vspace{9pt}\dotfill}
\newcommand\answer[1]{\par\nobreak\vspace{-3pt}{\bfseries\boldmath\color{plyaccent}#1}}
\newcommand\step[2]{{\leftskip=#1em\hangindent=1.5em\relax#2\par}}
% A table: how many nodes, the share of the line for each, and the height of a row.
\newenvironment{nodes}[3]{\par\small\renewcommand\arraystretch{#3}\setlength\tabcolsep{1pt}%
  \begin{tabular}{|w{c}{14mm}|*{#1}{w{c}{\dimexpr#2\linewidth-3pt}|}}\hline}{\end{tabular}\par}
\begin{document}"""


class Entry(NamedTuple):
    id: str
    result: Solution | UctResult
    traps: Mapping[Slip, Where]


def sheet_latex(kind: str, entries: Sequence[Entry], command: str, *, solved: bool) -> str:
    """`command` makes the set again. It heads the file as a comment."""
    figures = [figure(entry.result, not solved, windows=False) for entry in entries]
    wide = max(lay_out(drawn).width for drawn in figures) * POINTS > UPRIGHT
    preamble = PREAMBLE
    for name, text in {
        "ORIENTATION": "landscape" if wide else "portrait",
        "STYLES": STYLES,
        "TITLE": TITLES[kind],
        "CORNER": "Solutions" if solved else r"Name: \hspace*{6cm}",
    }.items():
        preamble = preamble.replace(f"@{name}@", text)
    blocks = [f"% {command}\n{preamble}"]
    for number, (entry, drawn) in enumerate(zip(entries, figures, strict=True), 1):
        words = task(kind, entry.result)
        drawing = fitted(forest(drawn), r".5\textheight" if wide else r".36\textheight")
        # An id holds the seed, from which a student could make the solutions.
        blocks.append(rf"\exercise{{{number}}}{{{tex(entry.id) * solved}}}")
        blocks += [] if solved else [tex(words.rules)]
        blocks += [f"\\begin{{center}}\n{drawing}\n\\end{{center}}", _parts(words, solved, wide)]
        blocks += _working(words, entry) if solved else [r"\heading{Working}"]
    return "\n\n".join([*blocks, "\\end{document}\n"])


def _parts(words: Task, solved: bool, wide: bool) -> str:
    lines = [r"\begin{enumerate}"]
    for question, answer in words.parts:
        lines.append(rf"\item {tex(question)}")
        if answer is None:
            lines += _tables(words.table, solved, wide)
        else:
            lines.append(rf"\answer{{{tex(answer)}}}" if solved else r"\blank")
    return "\n".join([*lines, r"\end{enumerate}"])


def _tables(rows: list[list[str]], solved: bool, wide: bool) -> Iterator[str]:
    """A column for each node, in as many tables as the page's width needs."""
    nodes, longest = len(rows[0]) - 1, max(len(cell) for row in rows for cell in row[1:])
    most = NARROW_COLUMNS if longest <= NARROW_CELL else COLUMNS
    most += most // 2 * wide
    columns = ceil(nodes / ceil(nodes / most))
    share = f"{0.85 / max(columns, most - 2):.3f}"
    for start in range(1, nodes + 1, columns):
        names = rows[0][start : start + columns]
        yield rf"\begin{{nodes}}{{{len(names)}}}{{{share}}}{{{1.2 if solved else 1.7}}}"
        for row in rows:
            cells = [
                tex(text) * (solved or row is rows[0]) for text in row[start : start + columns]
            ]
            yield " & ".join([tex(row[0]), *cells]) + r" \\\hline"
        yield r"\end{nodes}"


def _working(words: Task, entry: Entry) -> Iterator[str]:
    steps = [
        rf"\step{{{(len(line) - len(line.lstrip())) / 3:.1f}}}{{{tex(line.strip())}}}"
        for line in words.working
    ]
    slips = [
        rf"\step{{0}}{{{tex(title)}: \textbf{{\boldmath {tex(gives)}}}}}"
        for title, gives in wrong_answers(entry.result, entry.traps)
    ]
    for heading, lines in ("Working", steps), ("What each common slip gives", slips):
        look = r"\raggedright\setlength\parskip{1pt plus 1pt minus 1pt}"
        body = "\n".join(lines)
        if len(lines) > 10:
            head = rf"\begin{{multicols}}{{2}}[\heading{{{heading}}}][8\baselineskip]"
            yield f"{head}\n\\footnotesize{look}\n{body}\n\\end{{multicols}}"
        else:
            yield f"\\heading{{{heading}}}\n{{\\small{look}\n{body}\n}}"
