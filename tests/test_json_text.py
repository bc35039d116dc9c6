import json
import random

import pytest

from schemas import json_text


def test_integers_of_any_size_are_exact():
    rng = random.Random(1)
    for _ in range(2_000):
        large = rng.choice([2**64, -(2**63) - 1, 2**64 - 1, rng.randrange(-(10**30), 10**30)])
        value = [rng.choice([rng.random() / 999, rng.randrange(10**18), "1" * 30, -1]) for _ in range(rng.randrange(4))]
        value.insert(rng.randint(0, len(value)), large)
        value = rng.choice([value, large])
        text = json.dumps(value, separators=(rng.choice([",", ", "]), ":")).encode(rng.choice(["utf-8", "utf-8-sig"]))
        assert repr(json_text.loads(text)) == repr(json_text.loads_checked(text)) == repr(value)


@pytest.mark.parametrize(
    ("number", "cause"),
    [
        ("Infinity", "Infinity"),
        ("-Infinity", "Infinity"),
        ("NaN", "NaN"),
        ("1e999", "too large"),
        ("9" * 5000, "large"),
    ],
    ids=lambda text: text[:9],
)
def test_what_is_not_finite_is_named_with_its_place(number, cause):
    with pytest.raises(json_text.NotJson, match=f"/é/1/a~1b .line 2, column (9|10). is .*{cause}"):
        json_text.loads(f'{{"é": ["NaN", {{\n "a/b": {number}}}]}}'.encode())


def test_so_it_is_in_text_that_has_other_faults():
    with pytest.raises(json_text.NotJson, match="line 1, column 5 is Infinity"):
        json_text.loads(b"[1, inf")
