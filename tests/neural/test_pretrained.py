"""Fine-tuning flan-t5-small, whose vocabulary lacks ñ, í and ¿."""

import pytest
from hypothesis import given
from hypothesis import strategies as st
from transformers import AutoTokenizer

from signloci import SignlociError, translation
from signloci.translation import Direction, Example, Sentence, Settings
from signloci.translation.neural.pretrained import Alphabet

BASE = "google/flan-t5-small"


@pytest.fixture(scope="module")
def tokenizer():
    return AutoTokenizer.from_pretrained(BASE)


def test_the_tokenizer_alone_loses_characters(tokenizer):
    assert tokenizer.decode(tokenizer.encode("niño"), skip_special_tokens=True) != "niño"


@given(
    st.lists(
        st.sampled_from(["¿niño?", "aquí", "</s>", "&#241;", "дом", "手話", "ﬁ"])
        | st.text(st.characters(exclude_categories=["Cs", "Z", "Cc"]), min_size=1),
        min_size=1,
    )
)
def test_no_character_is_lost(tokenizer, words):
    text = " ".join(words)
    ids = tokenizer.encode(Alphabet(tokenizer).escape(text))
    decoded = tokenizer.decode(ids, skip_special_tokens=True, clean_up_tokenization_spaces=False)
    assert Alphabet.unescape(decoded) == text


def test_a_fine_tuned_model_writes_characters_that_its_base_lacks(tmp_path):
    example = Example(Sentence(("NIÑO",)), Sentence(("¿", "niño", "?")))
    settings = Settings(direction=Direction.TEXT2GLOSS, base=BASE, epochs=16)
    translation.train([example] * 2, settings, "pretrained").save(tmp_path / "m")
    assert translation.load(tmp_path / "m").translate(["¿niño?"]) == ["NIÑO"]


def test_a_base_that_is_no_model_is_a_clear_error(tmp_path):
    example = Example(Sentence(("GATO",)), Sentence(("gato",)))
    for base, message in ((str(tmp_path), "cannot be loaded"), ("", "needs a model")):
        with pytest.raises(SignlociError, match=message):
            translation.train(
                [example], Settings(direction=Direction.GLOSS2TEXT, base=base), "pretrained"
            )
