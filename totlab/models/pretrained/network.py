"""Loading a network, and choosing the reader that runs it rightly."""

import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

import torch
from transformers import AutoConfig, AutoModelForCausalLM, AutoTokenizer, logging

from ...errors import InputError
from ...support.libraries import FOR_INT8, lacking
from . import attention
from .download import first_line
from .memory import release_memory
from .reader import Reader, Tokens
from .row_reader import RowReader
from .tree_reader import TreeReader

ATTENTION_ONLY = {"attention", "full_attention", "sliding_attention"}  # the kinds of layer that can share beginnings
EXACT = 0.002  # how far a reader's logits may be from those of a plain pass, as a share of their spread
ROUNDED = 0.25  # the same in 8 bits, where the last bit of an input can change how it is rounded


def from_folder(kind: Any, folder: Path, **options: Any) -> Any:
    """Code in the model's folder is never run."""
    logging.disable_progress_bar()
    try:
        return kind.from_pretrained(folder, local_files_only=True, trust_remote_code=False, **options)
    except Exception as error:  # four libraries may raise it, each with classes of its own
        raise InputError(
            f"Cannot load {folder}. It must hold a language model that transformers knows, in safetensors, with no "
            f"code of its own. ({first_line(error)})"
        ) from None


def load_tokenizer(folder: Path) -> Any:
    return from_folder(AutoTokenizer, folder)


def uses_graphs(folder: Path, int8: bool, device: torch.device) -> bool:
    """Does ONNX Runtime run the linear layers? Not for a recurrent design in float32, which may read their weights."""
    if int8:
        return True
    config = from_folder(AutoConfig, folder).get_text_config()
    return device.type == "cpu" and not lacking(FOR_INT8) and can_share_beginnings(config)


def load_network(folder: Path, int8: bool, device: torch.device, graphs: bool, threads: int) -> Any:
    dtype = "auto" if int8 else torch.float32  # weights that will be rounded are never all in float32
    options = {"dtype": dtype, "use_safetensors": True, "output_loading_info": True}
    network, report = from_folder(AutoModelForCausalLM, folder, **options)
    if report["missing_keys"]:  # transformers has made them up at random
        raise InputError(
            f"The weights in {folder} do not fit its config.json: they lack {min(report['missing_keys'])}."
        )
    if graphs:
        from .linear import replace_linear_layers

        replace_linear_layers(network, int8, threads)
    network.requires_grad_(False).to(device, torch.float32)
    release_memory()
    return network


@contextmanager
def torch_threads(graphs: bool) -> Iterator[int]:
    """Gives the number of threads that the user allows. With graphs they go to ONNX Runtime, and PyTorch keeps one.

    PyTorch's threads spin as they wait, on the cores that ONNX Runtime needs, and crawl on a busy machine.
    """
    allowed = torch.get_num_threads()
    torch.set_num_threads(1 if graphs else allowed)
    try:
        yield allowed
    finally:
        torch.set_num_threads(allowed)


def precision(int8: bool) -> str:
    if not int8:
        return "float32"
    from .linear import largest_weight

    return f"weights up to {largest_weight()}"


def device_named(name: str | None, int8: bool) -> torch.device:
    """By default $TOTLAB_DEVICE, else an NVIDIA GPU, else the CPU. 8 bits run only on the CPU."""
    if int8:
        if name not in (None, "cpu"):
            raise InputError(f"hf-int8: runs only on the CPU. For the device {name}, use hf: in its place.")
        return torch.device("cpu")
    usual = "cuda" if torch.cuda.is_available() else "cpu"
    name = name or os.environ.get("TOTLAB_DEVICE") or usual
    try:
        torch.ones(1, device=name).item()
    except Exception as error:  # each kind of device has an error of its own
        raise InputError(f"Cannot use the device {name!r}. Choose cpu, cuda or mps. ({first_line(error)})") from None
    return torch.device(name)


def can_share_beginnings(config: Any) -> bool:
    """Not with recurrent layers, nor if the positions are rescaled by the longest text in a pass."""
    layers = getattr(config, "layer_types", None) or getattr(config, "layers_block_type", None) or []
    rope = getattr(config, "rope_parameters", None) or {}
    return ATTENTION_ONLY.issuperset(layers) and rope.get("rope_type") not in ("dynamic", "longrope")


def windows_of(config: Any) -> set[int | None]:
    """How far back the layers should attend. A few tokens cannot show that a layer has left its window to the mask."""
    window = getattr(config, "sliding_window", None)
    layers = getattr(config, "layer_types", None) or ["sliding_attention"]
    return {window if kind == "sliding_attention" else None for kind in layers}


@torch.inference_mode()
def reader_for(network: Any, name: str, sample: Tokens, int8: bool, memory: float) -> Reader:
    """The first reader that gives what a plain pass gives, on two texts that fork. `sample` has four tokens."""
    config = network.config.get_text_config()
    layer = 2 * config.num_hidden_layers // 3
    first, second, third, fourth = sample
    texts = [[first, second, third, fourth], [first, second, fourth, third]]
    own_attention = network.config._attn_implementation

    def agrees(reader: Reader) -> bool:
        with reader.rows([[first, second]], samples=2, most=2) as rows:
            rows.extend([0, 0], [third, fourth], [0, 0])
            rows.extend([0, 1], [fourth, third], [0, 0])
        error = (rows.logits - expected).std()
        return bool(error <= (ROUNDED if int8 else EXACT) * expected.std())

    try:
        expected = network(input_ids=torch.tensor(texts, device=network.device), use_cache=False).logits[:, -1]
        if can_share_beginnings(config):
            with suppress(Exception):  # a design that does not pass `tree` on to its attention can fail in any way
                network.set_attn_implementation(attention.NAME)
                trial = TreeReader(network, 0, layer)
                if trial.windows == windows_of(config) and agrees(trial):
                    return TreeReader(network, memory, layer)
            network.set_attn_implementation(own_attention)
        if agrees(RowReader(network, memory, layer)):
            return RowReader(network, memory, layer)
        cause = "its replies would depend on their batch"
    except Exception as error:
        cause = f"{type(error).__name__}: {first_line(error)}"
    raise InputError(
        f"totlab cannot run {name}, whose design is {config.model_type} ({cause}). "
        "Serve it with llama.cpp, vLLM or Ollama, and use openai:<model id>."
    )
