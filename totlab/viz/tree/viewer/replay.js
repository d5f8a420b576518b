// The buttons and the slider that step through a search. `onFrame` gets the number of each frame to show.

class Replay {
  constructor(onFrame) {
    this.onFrame = onFrame;
    this.timer = null;
    this.playButton = button("Play", "Replay the search", () => (this.timer ? this.pause() : this.play()));
    this.slider = html("input", { type: "range", min: 0, "aria-label": "Step", input: () => this.step(0) });
    this.count = html("span", { class: "count" });
    const back = button("Back", "One step back", () => this.step(-1));
    const next = button("Next", "One step on", () => this.step(1));
    this.elements = [this.playButton, back, next, this.slider, this.count];
  }

  get frame() {
    return Number(this.slider.value);
  }

  get last() {
    return Number(this.slider.max);
  }

  reset(last, frame) {
    this.pause();
    this.slider.max = last;
    this.set(frame);
  }

  set(frame) {
    this.slider.value = frame; // the slider keeps it within its ends
    this.count.textContent = `${this.frame} of ${this.last}`;
  }

  go(frame) {
    this.set(frame);
    this.onFrame(this.frame);
    if (this.frame === this.last) this.pause();
  }

  step(by) {
    this.pause();
    this.go(this.frame + by);
  }

  play() {
    if (this.frame === this.last) this.go(0);
    const milliseconds = this.last > 20 ? 500 : 1100;
    this.timer = setInterval(() => this.go(this.frame + 1), milliseconds);
    this.playButton.textContent = "Pause";
  }

  pause() {
    clearInterval(this.timer);
    this.timer = null;
    this.playButton.textContent = "Play";
  }
}
