import pytest
from helpers import needs_torch

from totlab import InputError, load_model, training
from totlab.tasks import game24

PROMPT = game24.value_prompt((1, 1))


@needs_torch
def test_what_the_model_could_not_read_is_refused_but_an_instruction_is_not(tmp_path):
    path = tmp_path / "x.safetensors"
    with pytest.raises(InputError, match="reads only what follows that, here 'Gives:'"):
        training.train_new([[("Mirror: a b\n\nGives:", "b a"), ("Mirror: b a\n\nGives:", "a b")]], path, 1)
    assert not path.exists()
    any_letter = [("Be brief.\n\nA letter:", "a"), ("Be brief.\n\nA letter:", "b")]
    reworded = [("Be brief.\n\nOne:", "1"), ("Be quick.\n\nOne:", "1")]
    assert training.train_new([any_letter, reworded], path, 1, tokens=100).path == path


@needs_torch
@pytest.mark.parametrize(
    "example, cause",
    [
        (None, "source returned None"),
        ((PROMPT, 1), "should return"),
        ((" \n", "sure"), "not blank"),
        ((PROMPT, "1 " * 5000), "The limit is 4,096"),
    ],
)
def test_a_bad_example_is_refused_with_the_cause(tmp_path, example, cause):
    def source():
        return example

    with pytest.raises(InputError, match=cause):
        training.fine_tune([source], tmp_path / "x.safetensors", 1)


@needs_torch
def test_queries_and_replies_may_be_long(tmp_path):
    prompt, reply = "Say " + "it " * 600 + "now", " ".join(f"w{i}" for i in range(600))
    run = training.train_new([lambda: (prompt, reply)], tmp_path / "x.safetensors", 60, width=32, layers=1, tokens=1)
    model = load_model(run.path)
    assert model([prompt], temperature=0, max_tokens=1000) == [[reply]] and not model.usage.flaws


@needs_torch
def test_a_new_model_reads_and_writes_numbers_that_no_example_held(tmp_path, capsys):
    examples = [(f"Copy {number} now", str(number)) for number in range(100, 1000) if number not in (259, 731)]
    run = training.train_new([examples], tmp_path / "x.safetensors", 200, layers=2, tokens=300)
    model = load_model(run.path)
    assert model(["Copy 259 now", "Copy 731 now"], temperature=0) == [["259"], ["731"]]
    assert len(model(["Copy 0 now", "Copy 10 now", "Copy 1234567 now"], max_tokens=1)) == 3
    assert not capsys.readouterr().out


@needs_torch
def test_a_model_that_will_not_read_every_number_says_so_once_at_the_start(tmp_path, capsys):
    training.train_new([[("Say 1 2 3", "10")]], tmp_path / "x.safetensors", 3, tokens=1)
    assert capsys.readouterr().out.count("It reads only 4 of the numbers from 1 to 10.") == 1
