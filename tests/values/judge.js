// Prints the page's verdict on each [text, answer, thousands] of the JSON on standard input.
// The page's own scripts are put before this one.

const verdicts = JSON.parse(require("fs").readFileSync(0, "utf8")).map((question) => {
  try {
    return ["wrong", "rounded", "exact"][fit(...question)];
  } catch (error) {
    if (error instanceof Unreadable) return "again";
    throw error;
  }
});
console.log(JSON.stringify(verdicts));
