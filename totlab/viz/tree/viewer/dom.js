// Making elements. Text only ever goes in as text, so nothing that a model or a learner wrote is read as markup.
// These files have no imports: page.py joins them, in order, into one module.

function filled(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") element.addEventListener(name, value);
    else element.setAttribute(name, value);
  }
  element.append(...children.flat().filter(Boolean));
  return element;
}

// An attribute whose value is a function is a listener. A child that is empty or false is left out.
function html(tag, attributes = {}, ...children) {
  return filled(document.createElement(tag), attributes, children);
}

function svg(tag, attributes = {}, ...children) {
  return filled(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
}

function button(text, title, click) {
  return html("button", { type: "button", title, click }, text);
}

// Each distinct word, and how often it comes.
function tally(words) {
  const counts = new Map();
  for (const word of words) counts.set(word, (counts.get(word) ?? 0) + 1);
  return [...counts];
}

// Such as "2 clash, 3 repeated".
function counted(words) {
  const counts = tally([...words].sort());
  return counts.map(([word, count]) => `${count.toLocaleString("en")} ${word}`).join(", ");
}

// Is this key meant for the notebook or the browser?
function isShortcut(event) {
  const runsCell = event.shiftKey && event.key === "Enter";
  return event.ctrlKey || event.metaKey || event.altKey || runsCell;
}
