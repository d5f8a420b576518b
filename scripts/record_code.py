"""Make lesson 17's recordings. If a run is interrupted, the next takes what it had finished from the disk cache.

python scripts/record_code.py granite-code|smollm3-code
"""

import sys
from pathlib import Path

from totlab import compare, load_model
from totlab.models import pretrained, save_recording
from totlab.tasks import code

FOLDER = Path(__file__).parent.parent / "totlab/models/recordings"
RECORDINGS = {
    "granite-code": (pretrained.GRANITE, code.METHODS | {"both ways": code.both_ways}),
    "smollm3-code": ("HuggingFaceTB/SmolLM3-3B", {"both ways": code.both_ways}),
}
OWN = code.problem(  # the problem at the end of the lesson, which a learner replaces
    "Write a Python function slug(title) that returns a title in lower case, with its words joined by hyphens.",
    tests="slug('Tree of Thoughts') == 'tree-of-thoughts'\nslug('Go') == 'go'",
    hidden="slug(' two  spaces ') == 'two-spaces'",
)

if __name__ == "__main__":
    source, methods = RECORDINGS[sys.argv[1]]
    model = load_model(f"hf-int8:{source}")
    print(compare(methods, model, code.held_out_puzzles(), code, at_once=1000))
    if source == pretrained.GRANITE:
        print(compare(code.METHODS, model, [OWN], code, at_once=1000))
    path = FOLDER / f"{sys.argv[1]}.json.gz"
    path.unlink(missing_ok=True)
    save_recording(model, path, "Programs and repairs for the test problems of lesson 17.")
