// A program for `plycheck diff` to check:
//
//     plycheck diff --task alphabeta --run "node examples/search.js"

// Minimax, and expectiminimax where there are chance nodes.
function search(node) {
  if (node.kind === "leaf") return { value: node.value };
  const values = node.children.map((child) => search(child).value);
  if (node.kind === "chance") {
    return { value: values.reduce((sum, value, i) => sum + node.weights[i] * value, 0) };
  }
  const value = Math[node.kind](...values);
  return { value, move: values.indexOf(value) };
}

// Fail-hard alpha-beta. It adds the path of each leaf that it reads to `visited`.
function alphabeta(node, alpha, beta, strict, path, visited) {
  if (node.kind === "leaf") {
    visited.push(path);
    return { value: node.value };
  }
  const maximising = node.kind === "max";
  let move;
  for (const [position, child] of node.children.entries()) {
    const { value } = alphabeta(child, alpha, beta, strict, [...path, position], visited);
    const [low, high] = maximising ? [value, beta] : [alpha, value];
    if (strict ? low > high : low >= high) return { value: maximising ? beta : alpha };
    if (maximising && value > alpha) [alpha, move] = [value, position];
    if (!maximising && value < beta) [beta, move] = [value, position];
  }
  return { value: maximising ? alpha : beta, move };
}

const argmax = (numbers) => numbers.indexOf(Math.max(...numbers));

// One iteration of UCT, whose rollout gives `result` to the player who moves at the root.
function iterate({ tree, c, credit, result }) {
  const path = [tree];
  const selected = [];
  let node = tree;
  const ucb = ({ u, n }) => (n ? u / n + c * Math.sqrt(Math.log(node.n) / n) : Infinity);
  while (node.children.length && !node.open) {
    selected.push(argmax(node.children.map(ucb)));
    node = node.children[selected.at(-1)];
    path.push(node);
  }
  if (node.open && node.n > 0) {
    path.push({ u: 0, n: 0, children: [] });
    node.children.push(path.at(-1));
  }
  path.forEach((record, depth) => {
    record.n += 1;
    record.u += credit === "root" || depth % 2 ? result : 1 - result;
  });
  return { selected, play: argmax(tree.children.map((child) => child.n)), tree };
}

function answer(request) {
  if (request.task === "uct") return iterate(request);
  if (request.task !== "alphabeta") return search(request.tree);
  const [strict, visited] = [request.prune === "strict", []];
  return { ...alphabeta(request.tree, -Infinity, Infinity, strict, [], visited), visited };
}

import("node:readline").then(({ createInterface }) =>
  createInterface({ input: process.stdin }).on("line", (line) =>
    console.log(JSON.stringify(answer(JSON.parse(line)))),
  ),
);
