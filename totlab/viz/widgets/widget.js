// The viewer as a widget. Every panel has one, with or without a tree, so this also looks after the panel's keys.

// A notebook reads plain keys as commands: Down leaves a menu for the next cell, and "d d" deletes the cell.
// Escape and its shortcuts with Ctrl or Shift+Enter still reach it.
function keepKey(event) {
  if (!isShortcut(event) && event.key !== "Escape") event.stopPropagation();
}

// A text box keeps every key to itself, so Ctrl+S would open the browser's own dialog, and not save the notebook.
function passOnSave(event) {
  const isSave = (event.ctrlKey || event.metaKey) && event.key === "s";
  if (!isSave) return;
  event.stopPropagation();
  const copy = new KeyboardEvent("keydown", event);
  const wasTaken = !event.currentTarget.parentElement.dispatchEvent(copy);
  if (wasTaken) event.preventDefault();
}

// A text box tells the kernel only of new text. After an interrupt or an error, Enter on the same text must do so too.
function tryAgain(event, model) {
  const panel = event.currentTarget;
  const boxes = [...panel.querySelectorAll(".widget-text input")];
  const isEnterInBox = event.key === "Enter" && !isShortcut(event) && boxes.includes(event.target);
  const hasFailed = panel.querySelector(".totlab-message [role=alert]");
  if (isEnterInBox && hasFailed) model.send(boxes.map((box) => box.value));
}

const STALE = "Out of date: the kernel has not yet answered for the new settings.";

export default {
  render({ model, el }) {
    const notice = html("div", { class: "totlab-stale", role: "status" }, STALE);
    el.append(notice);
    el.classList.add("totlab-tree");
    const viewer = new Viewer(el);

    function load() {
      viewer.load(model.get("data"));
    }

    function compare() {
      notice.hidden = model.get("made_with").every((was, i) => was === model.get(`now${i}`));
    }

    const moves = model.get("made_with").map((_, i) => `change:now${i}`);
    const changes = ["change:made_with", ...moves];
    for (const change of changes) model.on(change, compare);
    model.on("change:data", load);
    compare();
    load();

    // The element may be put in its panel only later. This is called when it has been.
    const onEnter = (event) => tryAgain(event, model);
    const placed = new ResizeObserver(() => {
      const panel = el.closest(".totlab-panel");
      panel?.addEventListener("keydown", keepKey);
      panel?.addEventListener("keydown", passOnSave, { capture: true });
      panel?.addEventListener("keydown", onEnter, { capture: true });
    });
    placed.observe(el);

    return () => {
      model.off("change:data", load);
      for (const change of changes) model.off(change, compare);
      placed.disconnect();
      viewer.close();
    };
  },
};
