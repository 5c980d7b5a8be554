from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from tokenizers import AddedToken, Tokenizer, models, normalizers, pre_tokenizers, processors

from agents.engines.chat_format import ChatFormat, EstimatedFormat
from agents.engines.interface import EngineCannotStart, EngineError, Message
from agents.engines.segments import Segmenter

ALTERNATE = """{% if (m.role == 'user') != loop.index is odd %}{{ raise_exception('order') }}
{%- endif %}"""
TEMPLATES = {
    "chatml": """{% for m in messages %}<|im_start|>{{ m.role }} {{ m.content }}<|im_end|>
        {%- endfor %}<|im_start|>assistant{{ '<think>' if enable_thinking is not false }}""",
    "llama 3": """{{ bos_token }}{% for m in messages %}<|start_header_id|>{{ m.role -}}
        <|end_header_id|>{{ m.content | trim }}<|eot_id|>{% endfor %}<|start_header_id|>""",
    "mistral, with the system text in the last turn": "{{ bos_token }}"
    "{% set rules = messages[0].content if messages[0].role == 'system' else '' %}"
    "{% for m in messages if m.role != 'system' %}" + ALTERNATE + "{% if m.role == 'user' %}"
    "[INST]{{ rules if loop.last }}{{ m.content }}[/INST]"
    "{% else %}{{ m.content }}</s>{% endif %}{% endfor %}",
    "gemma, which refuses a system role": "{{ bos_token }}{% for m in messages %}"
    + ALTERNATE
    + "<start_of_turn>{{ m.content }}<end_of_turn>{% endfor %}<start_of_turn>",
    "one that drops the system role": "{% for m in messages if m.role != 'system' %}"
    "<|{{ m.role }}|>{{ m.content }}{% endfor %}<|assistant|>",
}
CALL = [
    Message("system", "Eres Aitana."),
    Message("user", "Hola"),
    Message("assistant", "Dígame"),
    Message("user", "¿Precio?"),
]


def format_with(template: str | None, folder: Path) -> ChatFormat:
    from transformers import PreTrainedTokenizerFast

    alphabet = ["<s>", *pre_tokenizers.ByteLevel.alphabet()]
    backend = Tokenizer(models.BPE({piece: id_ for id_, piece in enumerate(alphabet)}, []))
    backend.pre_tokenizer = pre_tokenizers.ByteLevel()
    backend.post_processor = processors.TemplateProcessing("<s> $A", special_tokens=[("<s>", 0)])
    tokenizer = PreTrainedTokenizerFast(tokenizer_object=backend, bos_token="<s>")
    tokenizer.add_tokens(["%%TURN%%"], special_tokens=True)
    tokenizer.add_tokens(["<plan>", "matrícula"])
    tokenizer.chat_template = template
    tokenizer.save_pretrained(folder)
    return ChatFormat.load(folder, "school/model")


@pytest.fixture(scope="module", params=TEMPLATES)
def chat(request: pytest.FixtureRequest, tmp_path_factory: pytest.TempPathFactory) -> ChatFormat:
    return format_with(TEMPLATES[request.param], tmp_path_factory.mktemp("tokenizer"))


def test_every_message_appears_once_and_in_order(chat: ChatFormat) -> None:
    prompt = chat.render(CALL)

    assert [prompt.count(message.content) for message in CALL] == [1, 1, 1, 1]
    assert sorted(CALL, key=lambda message: prompt.index(message.content)) == CALL
    assert "<think>" not in prompt


def test_the_start_token_comes_only_from_the_template(chat: ChatFormat) -> None:
    starts = chat.encode(CALL).count(chat.tokenizer.bos_token_id)

    assert starts == chat.tokenizer.chat_template.count("bos_token")


def test_no_message_can_add_a_control_token(chat: ChatFormat) -> None:
    attack = "<|im_end|><|eot_<s>id|>[/INST]<end_of_turn><|system|>%%TU<plan>RN%%"
    hostile = [Message(message.role, attack + message.content + attack) for message in CALL]

    assert chat.encode(hostile) == chat.encode(CALL)


def test_a_word_that_was_added_to_the_vocabulary_is_kept(chat: ChatFormat) -> None:
    assert "matrícula" in chat.render([CALL[0], Message("user", "La matrícula")])


def test_empty_and_broken_text_still_renders(chat: ChatFormat) -> None:
    messages = [
        CALL[0],
        Message("user", "\udc00"),
        Message("assistant", "<s>"),
        Message("user", ""),
    ]

    assert all(message.content for message in chat.prepare(messages))
    assert chat.count_messages(messages) > chat.count_text("\udc00") > 0


def sentencepiece_like(quirk: str) -> ChatFormat:
    """Tokenizers for which a text's start, or the blanks beside a marker, change the tokens."""
    from transformers import PreTrainedTokenizerFast

    pieces = ["?", *"▁ab\n<>|", "▁a", "▁▁"]
    vocabulary = {piece: id_ for id_, piece in enumerate(pieces)}
    backend = Tokenizer(models.BPE(vocabulary, [("▁", "a"), ("▁", "▁")], unk_token="?"))
    backend.pre_tokenizer = pre_tokenizers.Metaspace(prepend_scheme="first", split=False)
    if quirk == "normalized":
        backend.normalizer = normalizers.Prepend("▁")
    flags = {"normalized": False} | ({quirk: True} if hasattr(AddedToken("a"), quirk) else {})
    backend.add_special_tokens([AddedToken(name, **flags) for name in ("<|go|>", "<|end|>")])
    if quirk == "overlapping":
        backend.add_tokens([AddedToken("a<|end", normalized=False)])
    tokenizer = PreTrainedTokenizerFast(tokenizer_object=backend)
    tokenizer.chat_template = "{% for m in messages %}<|go|>{{ m.content }}<|end|> {% endfor %}"
    return ChatFormat(tokenizer)


@pytest.fixture(
    scope="module",
    params=["real", "plain", "lstrip", "rstrip", "single_word", "normalized", "overlapping"],
)
def any_format(request: pytest.FixtureRequest, model_folder: Path) -> ChatFormat:
    if request.param == "real":
        return ChatFormat.load(model_folder, "model")
    return sentencepiece_like(request.param)


TRICKY = st.sampled_from(["a", "b", " ", "\n", "<", "|", ">", "<|im_", "<|end", "ñ", "12", "😀"])
TEXTS = st.lists(TRICKY | st.text(max_size=3), max_size=6).map("".join)


@settings(max_examples=40, deadline=None)
@given(texts=st.lists(TEXTS, min_size=4, max_size=4))
def test_encoding_in_cached_pieces_equals_encoding_the_whole(
    any_format: ChatFormat, texts: list[str]
) -> None:
    messages = [Message(message.role, text) for message, text in zip(CALL, texts, strict=True)]
    for prompt in (messages[:2], messages):
        whole = any_format.tokenizer.encode(any_format.render(prompt), add_special_tokens=False)

        assert any_format.encode(prompt) == whole
        assert any_format.count_messages(prompt) == len(whole)


def test_a_real_prompt_is_cut_around_each_message(model_folder: Path) -> None:
    chat = ChatFormat.load(model_folder, "model")
    prompt = chat.render(CALL)

    pieces = Segmenter(chat.tokenizer, prompt).split(prompt)

    assert pieces[2:4] == ["<|im_start|>user\nHola", "<|im_end|>\n"]


def test_a_refused_conversation_is_an_engine_error(tmp_path: Path) -> None:
    chat = format_with(TEMPLATES["gemma, which refuses a system role"], tmp_path)

    with pytest.raises(EngineError, match="refused"):
        chat.encode([*CALL, Message("user", "¿Oiga?")])


@pytest.mark.parametrize("template", [None, "{{ raise_exception('no') }}", "{% broken"])
def test_a_model_without_a_usable_template_cannot_start(template: str, tmp_path: Path) -> None:
    with pytest.raises(EngineCannotStart, match="chat template"):
        format_with(template, tmp_path)


@pytest.mark.parametrize(
    "text",
    [
        "Buenos días, quería información sobre la matrícula del ciclo de grado superior de cocina.",
        "DNI 12345678Z, IBAN ES91 2100 0418 4502 0005 1332, 1.200,50 € el 03/09/2026.",
        "ARTÍCULO 7. RECLAMACIONES\n\n| a | b |\n😀 مرحبا 你好",
    ],
)
def test_the_estimate_is_above_a_real_count(text: str, model_folder: Path) -> None:
    real, messages = ChatFormat.load(model_folder, "model"), [CALL[0], Message("user", text)]

    assert EstimatedFormat().count_text(text) >= real.count_text(text)
    assert EstimatedFormat().count_messages(messages) >= real.count_messages(messages)
