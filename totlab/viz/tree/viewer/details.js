// What is known about one node: its status, its value, and all that a model was asked and said.

function paragraph(content, className = "") {
  return content && html("p", { class: className }, content);
}

function folded(title, content) {
  return html("details", {}, html("summary", {}, title), html("pre", {}, content));
}

function replyOf([text, count]) {
  const times = count > 1 && html("span", { class: "times" }, `× ${count}`);
  return html("pre", {}, times, text || "(empty)");
}

// A prompt ends with its query, after a blank line. What comes before that is much the same each time, so it is folded.
// If it is a ballot, `choice` is the node's number on it.
function exchangeOf({ prompt, replies, thinking, unreadable }, choice) {
  const cut = prompt.trimEnd().lastIndexOf("\n\n");
  const query = cut > 0 ? prompt.slice(cut + 2) : prompt;
  const marked = (line) => (line.startsWith(`Choice ${choice}:`) ? html("mark", {}, line) : line);
  const count = replies.length === 1 ? "Reply" : `${replies.length} replies`;
  return html(
    "section",
    {},
    html("b", {}, choice ? `A ballot, on which this is choice ${choice}` : "Prompt"),
    cut > 0 && folded("Its instruction and examples", prompt.slice(0, cut)),
    html("pre", { class: "prompt" }, query.split(/(?<=\n)/).map(marked)),
    [...new Set(thinking)].map((text) => text && folded("Thinking (not read as the reply)", text)),
    html("b", {}, count, unreadable > 0 && `, ${unreadable} unreadable`),
    tally(replies).map(replyOf),
  );
}

// The slot h1 is a grid's first row, and v1 its first column.
function squaresOf(slot, size) {
  const place = slot.slice(1) - 1;
  const square = (i) => (slot[0] === "h" ? size * place + i : size * i + place);
  return [...Array(size).keys()].map(square);
}

// A task's grid and its clues.
function boardOf(tree, board, isJudged) {
  const letters = [...board.letters];
  const size = Math.sqrt(letters.length);
  const doubts = isJudged ? board.doubts : {};
  const doubted = Object.keys(doubts).flatMap((slot) => squaresOf(slot, size));
  const squares = letters.map((letter, i) => {
    const square = html("span", {}, letter);
    square.classList.toggle("written", board.written.includes(i));
    square.classList.toggle("wrong", board.wrong.includes(i));
    square.classList.toggle("doubted", doubted.includes(i));
    return square;
  });
  const clues = Object.entries(tree.nodes[0].board.clues).map(([slot, clue]) => {
    const pattern = squaresOf(slot, size).map((i) => letters[i].replace(" ", "_"));
    const doubt = slot in doubts && html("span", { class: "fault" }, ` ? The model guesses ${doubts[slot]}.`);
    return html("div", {}, html("code", {}, `${slot} ${pattern.join("")} `), clue, doubt);
  });
  const grid = html("div", { class: "grid", role: "img", "aria-label": "The grid", style: `--size: ${size}` }, squares);
  return html("section", {}, grid, clues);
}

// The last beam as a list, since its nodes may lie too far apart in the tree to be seen together.
function beamOf(tree, onChoose) {
  const entries = tree.beam.map((id) => {
    const node = tree.nodes[id];
    const mark = html("span", { class: node.mark === "✗" ? "fault" : "alive" }, node.mark);
    const link = html("a", { click: () => onChoose(node) }, labelOf(node));
    return html("div", {}, link, " ", mark, html("span", { class: "times" }, node.value));
  });
  return html("div", { class: "beam" }, html("b", {}, "The last beam"), entries);
}

function detailsOf(tree, node, time) {
  const status = statusAt(node, time);
  const look = tree.looks[status];
  const isJudged = node.scored <= time;
  const asked = node.exchanges.filter((number) => isJudged || number === node.origin);
  const exchanges = asked.map((number) => exchangeOf(tree.exchanges[number], node.choices?.[number]));
  const silence = isJudged ? "No model call is recorded for this node." : "Not judged yet.";
  const judge = node.board ? "The answer key" : "The exact solver";
  return [
    html("div", { class: "thought" }, node.text),
    html("p", {}, html("b", {}, `${look.sign} ${status}. `), look.meaning),
    paragraph(node.dropped && node.dropped !== status && `It was dropped: ${node.dropped}.`),
    paragraph(node.value && isJudged && `Value: ${node.value}`),
    paragraph(node.fault && `✗ The checker says: ${node.fault}.`, "fault"),
    paragraph(node.mark.startsWith("✓") && `✓ ${judge} says that it can still win.`, "alive"),
    paragraph(node.mark === "✓!" && "The search lost its last chance here.", "alive"),
    node.details && html("pre", { class: "about" }, node.details),
    node.board && boardOf(tree, node.board, isJudged),
    ...exchanges,
    paragraph(!exchanges.length && silence, "faint"),
  ].filter(Boolean);
}
