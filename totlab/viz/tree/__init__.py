"""Showing a tree. `scene.py` says what is shown, from `status.py`, `words.py` and `layout.py`.

`picture.py` paints a scene, and `page.py` gives it to the viewer, which is the JavaScript in `viewer/`.
"""
