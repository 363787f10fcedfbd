"""A page's data, read as its script reads it."""

import json
import re
import zlib
from base64 import b64decode

from plycheck.api import answer
from plycheck.render.page import Exhibit, page_html

CLASSIC = "[[3, 12, 8], [2, 4, 6], [14, 5, 2]]"
DEEP = "max(min(max(10, 6), max(100, 8)), min(max(1, 2), max(20, 4)))"
GAMBLES = "max(chance(3, 12, 9), chance(2, 4, 6), chance(15, 6, 0))"
UNKNOWNS = (
    "A=max(B=chance(0.3: 5, 0.7: 1), C=chance(0.4: 5, 0.3: 9, X: Y), D=chance(0.1: 5, 0.9: 6))"
)
RECORDS = "6/13(3/5(2/2(1/1), 1/2(1/1)), 2/4(1/2(0/1, ...), 0/1), 1/4(0/2(0/1), 0/1))"


def html_of(source, **options):
    return page_html([Exhibit(id="it", title="It", result=answer(source, **options))], "It")


class Data:
    def __init__(self, html):
        self.page = json.loads(re.search('type="application/json">(.*?)</script>', html, re.S)[1])
        self.pool = json.loads(zlib.decompress(b64decode(self.page["pool"])))
        self.view = next(view for problem in self.page["problems"] for view in problem["views"])

    def run(self, setting=None):
        name = " ".join(self.view["setting"]) if setting is None else setting
        return self.pool[self.view["runs"][name]]

    def slip(self, name, setting=None):
        return next(slip for slip in self.run(setting)["slips"] if slip["name"] == name)

    def steps(self, working):
        return [self.pool[step] for step in working["steps"]]

    def sentences(self, working):
        return [step["say"] for step in self.steps(working)]

    def board(self, working, slot):
        """What this slot holds at the end, by the node's name."""
        steps = self.steps(working)
        figure = self.pool[[step["figure"] for step in steps if "figure" in step][-1]]
        names = {node["id"]: node.get("name") for node in figure["nodes"]}
        cells = (cell for step in steps for cell in step["set"])
        held = {names[node]: text for node, its, text in cells if its == slot}
        return {name: text for name, text in held.items() if text}

    def sheet(self, setting=None):
        sheet = self.pool[self.run(setting)["sheet"]]
        questions = [self.pool[question] for question in sheet["questions"]]
        return sheet | {"questions": questions, "figure": self.pool[sheet["figure"]]}

    def answers(self, setting=None):
        return {one["label"]: one["answer"] for one in self.sheet(setting)["questions"]}


def data_of(source, **options):
    return Data(html_of(source, **options))
