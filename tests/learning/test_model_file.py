import io
import random
from pathlib import Path

import numpy as np
import pytest

from engine.errors import Invalid
from engine.learning.archive import pack
from engine.learning.model_file import model_arrays, read_model, write_model
from schemas.library import MemoryLibrary
from tests.support import refusal, result

FORMAT_1 = (Path(__file__).parent / "tic_tac_toe.format1.npz").read_bytes()
NOUGHTS = {"type": "game", "game": "tic_tac_toe"}


def changed(**arrays):
    return pack(model_arrays(read_model(FORMAT_1)) | arrays)


def test_a_format_1_model_opens_whole_and_still_knows_its_game():
    library = MemoryLibrary()
    model = library.save_model(FORMAT_1)
    assert read_model(FORMAT_1).describe()["games"] == 3000 and write_model(read_model(FORMAT_1)) == FORMAT_1
    # After a corner only the centre holds the draw, which one simulation cannot have worked out.
    assert result(NOUGHTS | {"moves": ["a1"]}, "puct", {"model": model}, library=library, nodes=1)["move"] == "b2"


def test_numpy_reads_and_writes_the_file():
    file = io.BytesIO()
    np.savez(file, **np.load(io.BytesIO(FORMAT_1), allow_pickle=False))
    assert write_model(read_model(file.getvalue())) == FORMAT_1


@pytest.mark.parametrize(
    ("arrays", "reason"),
    [
        ({"format": np.array(99)}, "format 99"),
        ({"kind": np.array("oracle")}, "kind"),
        ({"game": np.array(7)}, "game is not"),
        ({"step": np.zeros(10, np.int64)}, "ranges"),
        ({"second": np.zeros((3, 3), np.float32)}, "second is float32 of shape (3, 3)"),
        ({"first_bias": np.zeros(65, np.float32)}, "multiple of 64"),
        ({"value_bias": np.array([np.nan], np.float32)}, "not a number"),
    ],
)
def test_a_wrong_array_is_named(arrays, reason):
    with pytest.raises(Invalid) as caught:
        read_model(changed(**arrays))
    assert reason in str(caught.value)


def test_pickles_and_compressed_archives_are_refused():
    for save, reason in (np.savez, "plain arrays"), (np.savez_compressed, "compressed"):
        file = io.BytesIO()
        save(file, format=np.array([{"a": 1}], dtype=object))
        with pytest.raises(Invalid, match=reason):
            read_model(file.getvalue())


def test_damage_is_refused_or_harmless():
    rng = random.Random(3)
    for _ in range(300):
        file = bytearray(FORMAT_1)
        place = rng.choice([rng.randrange(len(file)), rng.randrange(1500), len(file) - 1 - rng.randrange(1000)])
        file[place : place + rng.choice([1, 1, len(file)])] = rng.randbytes(1)
        try:
            model = read_model(bytes(file))
        except Invalid:
            continue
        assert write_model(model) == FORMAT_1


def test_a_model_must_fit_the_game_whatever_it_claims():
    library = MemoryLibrary()
    other = {"type": "game", "game": "connect_four"}
    pointer, detail = refusal(other, "puct", {"model": library.save_model(FORMAT_1)}, library=library)
    assert pointer == "/params/model" and "another game" in detail
    liar = library.save_model(changed(game=np.array("connect_four")))
    assert "wrong sizes" in refusal(other, "progressive_deepening", {"model": liar}, library=library)[1]
    assert "no model" in refusal(other, "puct", {"model": "missing"})[1]
