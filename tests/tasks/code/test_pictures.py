from totlab import viz
from totlab.tasks import code


def test_a_program_shows_its_score_and_what_changed(tmp_path):
    root = code.start(code.problem("Square x.", "f(2) == 4\nf(3) == 9"))
    first = root.grow("def f(x):\n    return x + x")
    same = first.grow(first.thought)
    fixed = same.grow("def f(x):\n    return x * x  # </script><b>$x^$")
    labels = [code.picture_label(node) for node in (first, same, fixed)]
    assert labels == ["1/2 … return x + x", "1/2 no change", "2/2 + return x * x  # </script><b>$x^$"]
    assert code.picture_details(first) == f"{first.thought}\n\nFails: f(3) returns 6, but should return 9."
    assert "\n-    return x + x\n+    return x * x" in code.picture_details(fixed)
    assert viz.draw(root, fixed)._repr_png_()
    assert "<b>$x" not in viz.save_page(tmp_path / "tree.html", root, fixed).read_text("utf-8")
