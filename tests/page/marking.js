// Marks sheets with the script of the page. Standard input holds a list of pages, each with its sheets.
"use strict";

const { readFileSync } = require("node:fs");
const { runInNewContext } = require("node:vm");

const assets = `${__dirname}/../../plycheck/render/page/assets`;
const script = ["numbers", "conditions", "marking"]
  .map((name) => readFileSync(`${assets}/${name}.js`, "utf8")).join("\n");

const verdicts = JSON.parse(readFileSync(0, "utf8")).map(({ page, pool, run, sheet, sheets }) => {
  const mark = runInNewContext(`${script}; mark`, { DATA: page, shared: (index) => pool[index] });
  return sheets.map((replies) => {
    const marking = mark(sheet, run.slips, replies);
    return { ...marking, slips: marking.slips?.map(({ name }) => name) };
  });
});
process.stdout.write(JSON.stringify(verdicts));
