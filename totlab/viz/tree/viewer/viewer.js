// The viewer: a toolbar, a tree beside the details of its current node, and a key.

const HELP = "Click a box, or use the arrow keys. Enter folds and unfolds. Drag to move the tree.";

class Viewer {
  constructor(parent) {
    this.id = `totlab-${Math.random().toString(36).slice(2)}`;
    this.canvas = svg("svg", { role: "presentation" });
    const listeners = { click: (event) => this.onClick(event), keydown: (event) => this.onKey(event) };
    this.pane = html("div", { class: "pane", role: "tree", tabindex: 0, "aria-label": `The tree. ${HELP}`, ...listeners });
    this.pane.append(this.canvas);
    this.camera = new Camera(this.pane, this.canvas);
    this.replay = new Replay(() => this.showFrame());
    this.title = html("span", { class: "title", "aria-live": "polite" });
    this.details = html("div", { class: "details", role: "region", tabindex: 0, "aria-label": "The current node" });
    this.key = html("div", { class: "key" });
    const zooms = [
      button("Zoom out", "Or press −, or hold Ctrl and scroll", () => this.zoom(0.8)),
      button("Zoom in", "Or press +, or hold Ctrl and scroll", () => this.zoom(1.25)),
      button("Fit", "Show all that is unfolded. Or press 0", () => this.camera.fit()),
    ];
    const toolbar = html("div", { class: "toolbar" }, this.replay.elements, this.title, zooms);
    const middle = html("div", { class: "middle" }, this.pane, this.details);
    this.element = html("div", { class: "totlab-viewer", hidden: "" }, toolbar, middle, this.key);
    parent.append(this.element);
    this.observer = new ResizeObserver(() => this.tree && this.settle());
    this.observer.observe(this.pane);
  }

  // Show a tree, given as JSON by page.py, or with "" show nothing.
  load(data) {
    const old = this.tree;
    const tree = data ? readTree(data) : null;
    this.tree = tree;
    this.element.hidden = !tree;
    if (!tree) return this.replay.pause();
    const needsRoom = tree.nodes.some((node) => node.board || node.details);
    this.details.classList.toggle("wide", needsRoom);
    const outline = ({ nodes }) => JSON.stringify(nodes.map((node) => [node.label, node.story]));
    if (old && outline(old) === outline(tree)) return this.carryOver(old);
    const start = tree.frames.findIndex((frame) => frame.time === tree.start);
    this.replay.reset(tree.frames.length - 1, start);
    this.camera.hasZoomed = false;
    this.showFrame();
  }

  // The same search with other marks: the reader keeps their place.
  carryOver(old) {
    for (const { id, closed, shown, shownAtFirst } of old.nodes) {
      this.tree.nodes[id].closed = closed;
      this.tree.nodes[id].shown ||= shown && !shownAtFirst;
    }
    const node = this.tree.nodes[this.current.node.id];
    this.revealed = new Set(pathTo(node));
    this.draw();
    this.select(this.itemFor(node), this.isFollowing);
    this.settle();
  }

  close() {
    this.replay.pause();
    this.observer.disconnect();
  }

  get frame() {
    return this.tree.frames[this.replay.frame];
  }

  get isAtEnd() {
    return this.replay.frame === this.replay.last;
  }

  // A replay reveals the node that it has come to. At the end, what is folded stays so.
  showFrame() {
    const node = this.tree.nodes[this.frame.node];
    this.revealed = new Set(this.isAtEnd ? [] : pathTo(node));
    this.draw();
    this.select(this.itemFor(node), false);
    this.settle();
  }

  draw() {
    const { tree } = this;
    const { time, title } = this.frame;
    this.items = itemsInSight(tree, time, this.revealed);
    if (tree.stairs) inStairs(this.items);
    else inColumns(this.items);
    measure(this.items, tree.stairs);
    this.canvas.replaceChildren(drawItems(tree, this.items, time));
    this.camera.frame(this.items);
    this.title.textContent = title;
    this.title.title = title;
    this.drawKey(time);
  }

  drawKey(time) {
    const { looks, key, nodes } = this.tree;
    const inSight = this.items.filter((item) => !item.folded);
    const statuses = new Set(inSight.map(({ node }) => statusAt(node, time)));
    const used = Object.keys(looks).filter((status) => statuses.has(status));
    const total = nodes.filter((node) => node.born <= time).length;
    const hidden = total - inSight.length;
    const signs = used.map((status) => html("span", { title: looks[status].meaning }, `${looks[status].sign} ${status}`));
    const marks = key.map((meaning) => html("span", {}, meaning));
    const folds = hidden > 0 && `+ folded: ${hidden.toLocaleString("en")} of ${total.toLocaleString("en")} nodes`;
    this.key.replaceChildren(...signs, ...marks, html("span", {}, folds));
  }

  // A node's item, or else that of its nearest ancestor in sight.
  itemFor(node) {
    const boxes = this.items.filter((item) => !item.folded);
    const items = new Map(boxes.map((item) => [item.node, item]));
    const nearest = pathTo(node).findLast((step) => items.has(step));
    return items.get(nearest);
  }

  select(item, follow = true) {
    this.current?.element.removeAttribute("aria-selected");
    this.current = item;
    item.element.setAttribute("aria-selected", "true");
    item.element.id = `${this.id}-${item.key}`;
    this.pane.setAttribute("aria-activedescendant", item.element.id);
    const about = item.folded ? [paragraph(item.element.ariaLabel)] : detailsOf(this.tree, item.node, this.frame.time);
    this.details.replaceChildren(...about, paragraph(HELP, "faint"));
    const isAboutBeam = item.node.rank || !follow; // the reader has not picked a node outside it
    if (this.isAtEnd && this.tree.beam.length && isAboutBeam) {
      this.details.prepend(beamOf(this.tree, (node) => this.select(this.itemFor(node))));
    }
    this.details.scrollTop = 0;
    if (follow) this.camera.follow([item]);
    this.isFollowing = follow;
  }

  // Until the reader picks a node, show a replay's newest nodes, or at the end the last beam, or else the root.
  settle() {
    this.camera.settle();
    if (this.isFollowing) return this.camera.follow([this.current]);
    this.pane.scrollTo(0, 0);
    const beam = this.tree.beam.map((id) => this.itemFor(this.tree.nodes[id]));
    if (!this.isAtEnd) this.camera.follow([this.current]);
    else if (beam.length) this.camera.follow(beam);
  }

  zoom(factor) {
    this.camera.zoom(factor);
    this.camera.follow([this.current]);
  }

  // Fold or unfold an item. What was unfolded becomes the current node.
  toggle(item) {
    const { node, folded } = item;
    const isAllFolded = item.children.length && item.children.every((child) => child.folded?.length);
    if (folded || isAllFolded) unfold(node);
    else node.closed = item.children.length > 0;
    if (!folded?.length) this.revealed = new Set(pathTo(node));
    this.draw();
    const firstUnfolded = folded?.find((child) => child.born <= this.frame.time);
    this.select(this.itemFor(firstUnfolded ?? node));
  }

  onClick(event) {
    const key = event.target.closest(".item")?.dataset.key;
    const item = this.items.find((item) => item.key === key);
    if (!item) return;
    this.replay.pause();
    if (item.folded || event.target.closest(".knob")) this.toggle(item);
    else this.select(item);
  }

  onKey(event) {
    const { current, items } = this;
    const go = (item) => item && this.select(item);
    const line = this.tree.stairs ? items : items.filter((item) => item.column === current.column);
    const actions = {
      ArrowUp: () => go(line[line.indexOf(current) - 1]),
      ArrowDown: () => go(line[line.indexOf(current) + 1]),
      ArrowLeft: () => go(current.parent),
      ArrowRight: () => (current.folded?.length ? this.toggle(current) : go(current.children[0])),
      Home: () => go(items[0]),
      End: () => go(this.itemFor(this.tree.nodes[this.frame.node])),
      Enter: () => this.toggle(current),
      " ": () => this.toggle(current),
      "+": () => this.zoom(1.25),
      "=": () => this.zoom(1.25),
      "-": () => this.zoom(0.8),
      0: () => this.camera.fit(),
    };
    if (isShortcut(event) || !actions[event.key]) return;
    event.preventDefault();
    event.stopPropagation();
    this.replay.pause();
    actions[event.key]();
  }
}
