// Panning and zooming. The pane scrolls like any other, so the wheel, the scroll bars and touch all work.

const SMALLEST = 0.1;
const LEGIBLE = 0.92; // only the reader makes a tree smaller than this
const LARGEST = 3;

class Camera {
  scale = 1;
  width = 1;
  height = 1;
  hasZoomed = false;
  grip = null; // where a drag began

  constructor(pane, canvas) {
    this.pane = pane;
    this.canvas = canvas;
    pane.addEventListener("wheel", (event) => this.onWheel(event), { passive: false });
    pane.addEventListener("pointerdown", (event) => this.onPress(event));
    pane.addEventListener("pointermove", (event) => this.onDrag(event));
  }

  frame(items) {
    const { right, bottom } = extentOf(items);
    this.width = right + 2 * MARGIN;
    this.height = bottom + MARGIN;
    this.canvas.setAttribute("viewBox", `0 0 ${this.width} ${this.height}`);
    this.setScale(this.scale);
  }

  setScale(scale) {
    this.scale = clamp(scale, SMALLEST, LARGEST);
    this.canvas.style.width = `${this.width * this.scale}px`;
    this.canvas.style.height = `${this.height * this.scale}px`;
  }

  // Until the reader zooms, shrink the tree toward the pane's width, for as long as it stays legible.
  settle() {
    const across = (this.pane.clientWidth - 1) / this.width;
    if (!this.hasZoomed) this.setScale(clamp(across, LEGIBLE, 1));
  }

  // The point at x and y in the pane stays where it is.
  zoom(factor, x = this.pane.clientWidth / 2, y = this.pane.clientHeight / 2) {
    const { pane } = this;
    const left = (pane.scrollLeft + x) / this.scale;
    const top = (pane.scrollTop + y) / this.scale;
    this.hasZoomed = true;
    this.setScale(this.scale * factor);
    pane.scrollTo(left * this.scale - x, top * this.scale - y);
  }

  fit() {
    const across = (this.pane.clientWidth - 1) / this.width;
    const down = (this.pane.clientHeight - 1) / this.height;
    this.zoom(Math.min(across, down, 1) / this.scale);
  }

  // Scroll no further than is needed to bring some items into view. If they do not all fit, the first ones show.
  follow(items) {
    const { pane, scale } = this;
    const { left, right, top, bottom } = extentOf(items);
    const air = items.length > 1 ? MARGIN : 2 * ROW;
    pane.scrollTo(
      clamp(pane.scrollLeft, (right + MARGIN) * scale - pane.clientWidth, (left - GUTTER) * scale),
      clamp(pane.scrollTop, (bottom + air) * scale - pane.clientHeight, (top - air) * scale),
    );
  }

  onWheel(event) {
    if (!event.ctrlKey && !event.metaKey) return; // a pinch also comes as the wheel with Ctrl
    event.preventDefault();
    const { left, top } = this.pane.getBoundingClientRect();
    this.zoom(Math.exp(-event.deltaY / 400), event.clientX - left, event.clientY - top);
  }

  onPress(event) {
    const isOnScrollBar = event.target === this.pane;
    const grip = { x: event.clientX, y: event.clientY, left: this.pane.scrollLeft, top: this.pane.scrollTop };
    this.grip = event.pointerType === "mouse" && !isOnScrollBar ? grip : null;
  }

  onDrag(event) {
    if (event.buttons !== 1) this.grip = null;
    if (!this.grip) return;
    const across = event.clientX - this.grip.x;
    const down = event.clientY - this.grip.y;
    // Once the pane has the pointer, letting go is no click on a node.
    if (Math.hypot(across, down) > 4) this.pane.setPointerCapture(event.pointerId);
    if (this.pane.hasPointerCapture(event.pointerId)) this.pane.scrollTo(this.grip.left - across, this.grip.top - down);
  }
}

// If low is above high, high wins.
function clamp(number, low, high) {
  return Math.min(Math.max(number, low), high);
}

function extentOf(items) {
  const extent = { left: Infinity, right: 0, top: Infinity, bottom: 0 };
  for (const { x, y, width } of items) {
    extent.left = Math.min(extent.left, x);
    extent.right = Math.max(extent.right, x + width);
    extent.top = Math.min(extent.top, y);
    extent.bottom = Math.max(extent.bottom, y + BOX);
  }
  return extent;
}
