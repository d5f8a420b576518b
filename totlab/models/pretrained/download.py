"""From a model's id to a folder that has all its files."""

import hashlib
import json
from contextlib import suppress
from pathlib import Path

from huggingface_hub import get_hf_file_metadata, hf_hub_url, snapshot_download, try_to_load_from_cache
from huggingface_hub.errors import EntryNotFoundError, GatedRepoError

from ...errors import InputError
from . import REVISIONS

SETTINGS = ["*.json", "*.jinja", "merges.txt", "vocab.txt", "*.model"]  # the network's and the tokenizer's
WEIGHTS = ["model.safetensors", "model-*.safetensors", "model.safetensors-*.safetensors"]
VOCABULARIES = [["tokenizer.json"], ["tokenizer.model"], ["spiece.model"], ["vocab.json", "merges.txt"]]  # any one
SHARDS = "model.safetensors.index.json"


def folder_of(source: str) -> Path:
    """The network is used only if a file is missing, as one is after a download that was interrupted."""
    folder = Path(source).expanduser()
    if not source or not folder.is_dir():
        folder = downloaded(source)
    if (folder / "adapter_config.json").exists() and not weights_in(folder):
        raise InputError(
            f"{source} holds adapters (such as LoRA), not a whole model. Merge them into their base model with PEFT's "
            "merge_and_unload(), and save that with its tokenizer."
        )
    missing = missing_from(folder)
    if missing:
        raise InputError(f"Cannot load {source}: it lacks {', '.join(missing)}.")
    return folder.resolve()


def weights_in(folder: Path) -> list[Path]:
    """The files of weights that a folder should have; none if it has no safetensors."""
    if (folder / "model.safetensors").exists():
        return [folder / "model.safetensors"]
    try:
        index = json.loads((folder / SHARDS).read_bytes())
        return [folder / name for name in sorted(set(index["weight_map"].values()))]
    except (OSError, ValueError, KeyError):
        return []


def missing_from(folder: Path) -> list[str]:
    weights = weights_in(folder)
    needed = [folder / "config.json", folder / "tokenizer_config.json", *weights]
    missing = [path.name for path in needed if not path.exists()]
    if not weights:
        missing.append("weights in safetensors")
    present = {path.name for path in folder.iterdir()}
    if not any(present.issuperset(files) for files in VOCABULARIES):
        missing.append("tokenizer.json")
    return missing


def downloaded(source: str) -> Path:
    revision = REVISIONS.get(source, "main")
    with suppress(ValueError):  # it is not an id, as the download will say
        config = try_to_load_from_cache(source, "config.json", revision=revision)
        if isinstance(config, str) and not missing_from(Path(config).parent):
            return Path(config).parent
    try:
        # This fails at once, where the download would try again for a minute.
        with suppress(EntryNotFoundError):
            get_hf_file_metadata(hf_hub_url(source, "config.json", revision=revision))
        # The weights come last, so a folder that has them also has the files that a model may lack.
        snapshot_download(source, revision=revision, allow_patterns=SETTINGS, ignore_patterns="*/*")
        return Path(snapshot_download(source, revision=revision, allow_patterns=WEIGHTS))
    except GatedRepoError:
        raise InputError(
            f"{source} is gated: you need access to it. Ask for that on its page at huggingface.co, and then log in "
            "with `hf auth login`, or set HF_TOKEN."
        ) from None
    except Exception as error:  # several libraries may raise it, each with classes of its own
        raise InputError(
            f"Cannot download {source}. Check the id on huggingface.co and your connection, or name a folder. "
            f"({first_line(error)})"
        ) from None


def first_line(error: Exception) -> str:
    return str(error).strip().partition("\n")[0][:200]


def fingerprint(folder: Path) -> str:
    """A hash of every file that can decide a reply: the weights, the network's settings, and the tokenizer's."""
    paths = weights_in(folder)
    for pattern in SETTINGS:
        paths += sorted(folder.glob(pattern))
    whole = hashlib.sha256()
    for path in paths:
        with path.open("rb") as file:
            whole.update(hashlib.file_digest(file, "sha256").digest())
    return whole.hexdigest()
