// The items in sight, as SVG. Lengths are in pixels at a zoom of 1.

const ROW = 22;
const BOX = 19; // a box's height
const GUTTER = 20; // between columns
const INDENT = 18; // between levels, down the page
const PAD = 4; // inside a box
const MARGIN = 8;
const SIGN = 15; // the room for a sign or a mark

const ruler = document.createElement("canvas").getContext("2d");
ruler.font = "12px Arial, sans-serif";

function widthOfText(text) {
  return ruler.measureText(text).width;
}

// Such as "+ 7 more (2 ✗), 3 repeated".
function summary(folded, time) {
  const nodes = withDescendants(folded).filter((node) => node.born <= time);
  if (!nodes.length) return "− fewer";
  const steps = nodes.filter((node) => node.kind === "more");
  const others = nodes.filter((node) => node.kind !== "more");
  const marks = counted(steps.filter((node) => node.mark).map((node) => node.mark[0]));
  const more = counted(steps.map((node) => node.kind)) + (marks && ` (${marks})`);
  const rest = counted(others.map((node) => node.kind));
  return `+ ${[more, rest].filter(Boolean).join(", ")}`;
}

function labelOf(node) {
  return node.rank ? `#${node.rank} ${node.label}` : node.label;
}

// The room at the right of a box, for a value or for why the node was dropped.
function roomAtRight(node) {
  return widthOfText(node.value || node.dropped) + 1.5 * PAD;
}

function widthOf({ node, folded }) {
  if (folded) return widthOfText(summary(folded, Infinity)) + 2 * PAD;
  const mark = node.mark ? SIGN : 0;
  return SIGN + widthOfText(labelOf(node)) + mark + roomAtRight(node) + 2 * PAD;
}

// Give each item an x, a y and a width. The boxes of a column are all as wide as its widest.
// Down the page, a fold stands beside its parent.
function measure(items, stairs) {
  const widest = [];
  for (const item of items) {
    item.isBeside = stairs && Boolean(item.folded);
    item.width = Math.ceil(widthOf(item));
    if (!item.isBeside) widest[item.column] = Math.max(widest[item.column] ?? 0, item.width);
  }
  for (const item of items) {
    const { parent, isBeside } = item;
    if (!isBeside) item.width = widest[item.column];
    if (!parent) item.x = MARGIN;
    else if (stairs && !isBeside) item.x = parent.x + INDENT;
    else item.x = parent.x + parent.width + GUTTER;
    item.y = MARGIN + ROW * item.row;
  }
}

function edgeOf(item, stairs, look) {
  const { parent } = item;
  const fromBelow = `M${item.x - INDENT / 2} ${parent.y + BOX}`;
  const fromRight = `M${parent.x + parent.width} ${parent.y + BOX / 2}H${item.x - GUTTER / 4}`;
  const start = stairs ? fromBelow : fromRight;
  return svg("path", { class: `edge ${look}`, d: `${start}V${item.y + BOX / 2}H${item.x}` });
}

function text(x, content, className = "") {
  return content && svg("text", { x, y: BOX / 2, class: className }, content);
}

function foldParts(item, time) {
  const label = summary(item.folded, time);
  return { label, parts: [text(PAD, label)] };
}

function nodeParts({ node, width }, sign, status, time) {
  const value = node.value && node.scored <= time ? node.value : node.dropped;
  const parts = [
    text(PAD + SIGN / 2 - 1, sign, "sign"),
    text(PAD + SIGN, labelOf(node)),
    text(width - PAD - roomAtRight(node), node.mark, node.mark === "✗" ? "right fault" : "right alive"),
    text(width - PAD, value, "right"),
  ];
  if (node.children.some((child) => child.born <= time)) {
    const tip = svg("title", {}, node.closed ? "Unfold" : "Fold");
    const circle = svg("circle", { cx: width + 6, cy: BOX / 2, r: 6 });
    parts.push(svg("g", { class: "knob" }, tip, circle, text(width + 6, node.closed ? "+" : "−", "sign")));
  }
  const label = [labelOf(node), status, value, node.mark].filter(Boolean).join(", ");
  return { label, parts };
}

function drawItems(tree, items, time) {
  const edges = [];
  for (const item of items) {
    const { node, folded } = item;
    const status = folded ? "fold" : statusAt(node, time);
    const look = status.replace(" ", "-");
    const { label, parts } = folded ? foldParts(item, time) : nodeParts(item, tree.looks[status].sign, status, time);
    const attributes = {
      class: `item ${look}`,
      transform: `translate(${item.x} ${item.y})`,
      role: "treeitem",
      "aria-label": label,
      "aria-level": item.column + 1,
      "data-key": item.key,
    };
    if (!folded && node.fault) attributes.class += " faulty";
    if (item.children.length) attributes["aria-expanded"] = !node.closed;
    const ring = svg("rect", { class: "ring", x: -2, y: -2, width: item.width + 4, height: BOX + 4, rx: 4 });
    const box = svg("rect", { class: "box", width: item.width, height: BOX, rx: 2 });
    item.element = svg("g", attributes, ring, box, parts);
    if (item.parent && !item.isBeside) edges.push(edgeOf(item, tree.stairs, look));
  }
  const elements = items.map((item) => item.element);
  // A later sibling's edge runs over those of the earlier ones, which matter more, so it is drawn first.
  return svg("g", {}, edges.reverse(), elements);
}
