"""Tiny chat models, saved as folders, for the tests of hf: and hf-int8:."""

import pytest

from totlab.support.libraries import FOR_INT8, lacking

needs_pretrained = pytest.mark.skipif(bool(lacking(FOR_INT8)), reason="needs the pretrained extra")
PROMPTS = ["What is 2 + 3?", "What is the capital of France, and of Peru?", "시를 써 주세요", "What is 2 + 4?"]
SHAPE = {
    "hidden_size": 64,
    "intermediate_size": 96,
    "num_hidden_layers": 4,
    "num_attention_heads": 4,
    "num_key_value_heads": 2,
    "max_position_embeddings": 200,
    "initializer_range": 0.2,
    "eos_token_id": 0,
    "pad_token_id": 0,
    "bos_token_id": 0,
}
WINDOWS = {"sliding_window": 8, "head_dim": 16, "layer_types": ["sliding_attention", "full_attention"] * 2}
DESIGNS = {
    "llama": {},
    "qwen2": {},  # with biases
    "gpt2": {},  # with learned positions
    "mistral": {"sliding_window": 8},
    "phimoe": {"sliding_window": 8, "num_local_experts": 2},
    "gemma3_text": WINDOWS,
    "lfm2": {"layer_types": ["conv", "full_attention"] * 2},
    "recurrent_gemma": {"attention_window_size": 8, "lru_width": 64},
    "falcon_mamba": {},
}


def save_tokenizer(folder, inner, template):
    from transformers import PreTrainedTokenizerFast

    PreTrainedTokenizerFast(tokenizer_object=inner, eos_token="<end>", chat_template=template).save_pretrained(folder)


def random_model(folder, design="llama", seed=0, template="U: {{ messages[0].content }}\nA:"):
    """A random network with one token for each byte. It writes only ASCII, which reads back as the same tokens."""
    import torch
    from tokenizers import Tokenizer, decoders, models, pre_tokenizers
    from transformers import AutoConfig, AutoModelForCausalLM

    alphabet = ["<end>", *sorted(pre_tokenizers.ByteLevel.alphabet())]
    inner = Tokenizer(models.BPE({token: i for i, token in enumerate(alphabet)}, []))
    inner.pre_tokenizer = pre_tokenizers.ByteLevel(False)
    inner.decoder = decoders.ByteLevel()
    save_tokenizer(folder, inner, template)
    torch.manual_seed(seed)
    network = AutoModelForCausalLM.from_config(AutoConfig.for_model(design, vocab_size=257, **SHAPE, **DESIGNS[design]))
    with torch.no_grad():
        network.get_output_embeddings().weight[95:] = 0
    network.save_pretrained(folder)
    return f"hf:{folder}"


def scripted_model(folder, follows, template="{{ messages[0].content }}", others=(), special=(), sentencepiece=False):
    """A network that, after each token, nearly always writes follows[token]. It reads the longest token that fits."""
    import torch
    from tokenizers import Tokenizer, decoders, models, pre_tokenizers
    from transformers import AutoConfig, AutoModelForCausalLM

    words = list(dict.fromkeys(["<end>", "<unk>", "a", *follows, *follows.values(), *others]))
    inner = Tokenizer(models.Unigram([(word, -1.0) for word in words], unk_id=1))
    inner.add_special_tokens(list(special))
    inner.decoder = decoders.Fuse()
    if sentencepiece:
        inner.pre_tokenizer = pre_tokenizers.Metaspace(prepend_scheme="first")
        inner.decoder = decoders.Metaspace(prepend_scheme="first")
    save_tokenizer(folder, inner, template)
    network = AutoModelForCausalLM.from_config(AutoConfig.for_model("llama", vocab_size=len(words), **SHAPE))
    with torch.no_grad():
        for layer in network.model.layers:
            layer.self_attn.o_proj.weight.zero_()
            layer.mlp.down_proj.weight.zero_()
        network.model.embed_tokens.weight.copy_(torch.eye(len(words), 64))
        network.lm_head.weight.zero_()
        for before, after in follows.items():
            network.lm_head.weight[words.index(after), words.index(before)] = 2
    network.save_pretrained(folder)
    return f"hf:{folder}"


class Plain:
    """The same model, run by transformers alone."""

    def __init__(self, name):
        from transformers import AutoModelForCausalLM, AutoTokenizer

        from totlab.models.pretrained.download import folder_of

        folder = folder_of(name.partition(":")[2])
        self.tokenizer = AutoTokenizer.from_pretrained(folder)
        self.network = AutoModelForCausalLM.from_pretrained(folder, dtype="float32").requires_grad_(False)

    def greedy(self, prompt, most):
        chat = [{"role": "user", "content": prompt}]
        inputs = self.tokenizer.apply_chat_template(chat, add_generation_prompt=True, return_tensors="pt")
        [row] = self.network.generate(**inputs, do_sample=False, max_new_tokens=most)
        return self.tokenizer.decode(row[inputs["input_ids"].shape[1] :], skip_special_tokens=True)

    def log_probability(self, text):
        ids = self.tokenizer(text, return_tensors="pt")["input_ids"]
        log_probabilities = self.network(ids).logits[0, :-1].log_softmax(1)
        return log_probabilities.gather(1, ids[0, 1:, None]).sum().item()
