"""The known lines have been mended against, so this holds the line and measures nothing."""

import pytest

from agents.dialogue.hearing.fitting import OptOutLine, read_opt_out_lines
from agents.dialogue.outbound.signs import Sign, sign_of
from agents.dialogue.outbound.standing import remarks_in, standing_of
from telemetry.trace import Utterance

GREETINGS = {"es": "¿Tiene un momento?", "en": "Do you have a moment?"}


def is_taken(line):
    after = GREETINGS[line.language] if line.we_rang else ""
    sign = sign_of(line.words, after, line.language, we_rang=line.we_rang, early=True)
    return sign is Sign.OPT_OUT


def test_usual_wordings_are_heard_and_their_look_alikes_are_not():
    known = [each for each in read_opt_out_lines() if each.group == "known"]
    for label, least, most in ((True, 0.95, 1), (False, 0, 0.02)):
        heard = [is_taken(each) for each in known if each.opts_out is label]
        assert least <= sum(heard) / len(heard) <= most


def test_one_that_the_agent_cut_in_two_counts_and_nothing_takes_it_back():
    said = [("user", "Por favor, no me"), ("agent", "Le"), ("user", "vuelvan a llamar.")]
    said += [("agent", "Entendido."), ("user", "Bueno, quiero matricularme.")]
    standing = standing_of(remarks_in([Utterance(*each) for each in said], "es", we_rang=True))
    assert (standing.sign, standing.positions) == (Sign.OPT_OUT, [0, 2])


@pytest.mark.parametrize(
    ("language", "words", "taken"),
    [
        ("es", "Bórreme de la charla del martes.", False),
        ("es", "Quiero que me quiten del taller del jueves.", False),
        ("es", "Quíteme de la lista de la visita, que al final trabajo.", False),
        ("es", "Los sábados mejor no me llamen.", False),
        ("es", "Si me doy de baja, ¿pierdo la reserva?", False),
        ("es", "¿Y no me vais a llamar más?", False),
        ("en", "Please remove me from Friday's interview.", False),
        ("es", "Bórreme de la charla y no me llamen más.", True),
        ("es", "Bórreme de la charla y de la agenda.", True),
        ("es", "Bórreme de la charla. Déjenme en paz.", True),
        ("es", "Quíteme del curso de llamadas que llevan.", True),
        ("es", "Bórreme de sus papeles.", True),
        ("es", "Quitadme del grupo ese.", True),
        ("es", "Los sábados mejor no me llamen, ni los demás días.", True),
        ("es", "Sí me doy de baja.", True),
        ("en", "Remove me from the visit and from everything else.", True),
    ],
)
def test_a_look_alike_is_taken_only_if_the_speech_says_more(language, words, taken):
    assert is_taken(OptOutLine("", language, True, taken, words)) is taken
