// Which nodes are in sight, and where each goes. The two rules for places are those of layout.py.

const AIR = 0.3; // rows, between one family and the next
const BATCH = 200; // nodes that one click unfolds

// Link the nodes that page.py gives by number. A parent always comes before its children.
function readTree(data) {
  const tree = JSON.parse(data);
  tree.nodes.forEach((node, id) => {
    node.id = id;
    node.born = node.story[0][0];
    node.shownAtFirst = node.shown;
    node.closed = false;
    node.rank = tree.beam.indexOf(id) + 1;
    node.children = node.children.map((child) => tree.nodes[child]);
    for (const child of node.children) child.parent = node;
  });
  return tree;
}

function statusAt(node, time) {
  return node.story.findLast(([when]) => when <= time)[1];
}

function withDescendants(tops) {
  const nodes = [...tops];
  for (const node of nodes) node.children.forEach((child) => nodes.push(child));
  return nodes;
}

function pathTo(node) {
  const path = [];
  for (let step = node; step; step = step.parent) path.push(step);
  return path.reverse();
}

// The items in sight, each before its children. An item is a node, or a fold that stands for some of its children.
// The nodes in `revealed` are in sight even if they are folded.
function itemsInSight(tree, time, revealed) {
  const items = [];
  const stack = [{ key: "0", node: tree.nodes[0], column: 0 }];
  while (stack.length) {
    const item = stack.pop();
    items.push(item);
    item.children = [];
    if (item.folded) continue;
    const { node } = item;
    const children = node.children.filter((child) => child.born <= time);
    const isShown = (child) => revealed.has(child) || (child.shown && !node.closed);
    const place = { parent: item, column: item.column + 1 };
    item.children = children.filter(isShown).map((child) => ({ key: `${child.id}`, node: child, ...place }));
    const folded = children.filter((child) => !isShown(child));
    const wasUnfolded = children.some((child) => child.shown && !child.shownAtFirst);
    if (folded.length || wasUnfolded) item.children.push({ key: `${node.id}+`, node, folded, ...place });
    stack.push(...[...item.children].reverse());
  }
  return items;
}

// Open a node's fold. If nothing is left in it, fold up again what was unfolded.
function unfold(node) {
  const hidden = node.children.filter((child) => !child.shown);
  if (node.closed) {
    node.closed = false;
  } else if (hidden.length) {
    for (const child of hidden.slice(0, BATCH)) child.shown = true;
  } else {
    for (const child of node.children) child.shown = child.shownAtFirst;
  }
}

// From left to right. An item, its first child, that child's first and so on take the first row free for all.
function inColumns(items) {
  const free = [];
  const freeRow = (item) => free[item.column] ?? -AIR;
  for (const item of items) {
    if (item.parent?.children[0] === item) continue; // it has its parent's row
    const line = [item];
    while (line.at(-1).children.length) line.push(line.at(-1).children[0]);
    const newFamilies = line.slice(1).map((eldest) => freeRow(eldest) + AIR);
    const row = Math.max(0, freeRow(item), ...newFamilies);
    for (const member of line) {
      member.row = row;
      free[member.column] = row + 1;
    }
  }
}

// Down the page, with a row for each node. A fold stands beside its parent.
function inStairs(items) {
  let row = 0;
  for (const item of items) {
    item.row = item.folded ? item.parent.row : row;
    if (!item.folded) row += 1;
  }
}
