import pytest

from tests.support.entailment import Agreeable
from tests.tickets.verification.calls import call
from tickets.verification.verifier import Verifier


def flags_for(summary, *lines, **options):
    verdict = Verifier(Agreeable()).verify(call(*lines), summary, **options)
    return [(flag.code, flag.value) for flag in verdict.flags]


# What was said, a sentence with a gap, what rightly fills it, and what does not.
VALUES = [
    ("me cobraron ciento ochenta euros de más", "Le cobraron {} de más.", "180 €", "108 €"),
    ("pagué mil doscientos", "Pagó {}.", "1.200,00 €", "120 €"),
    ("pagué noventa y nueve con cincuenta", "Pagó {}.", "99,50 €", "99 €"),
    ("eran noventa y nueve cincuenta", "Pagó {}.", "99,50 €", "95,50 €"),
    ("pagué 40 euros el 15 de marzo", "Pagó {}.", "40 €", "15 €"),
    ("el diez por ciento de 20 euros", "Pide el {}.", "10 %", "20 %"),
    ("fue el cinco de octubre", "Pagó el {}.", "05/10", "5 de noviembre"),
    ("fue el cinco de octubre de 2026", "Pagó el {}.", "2026-10-05", "5 de octubre de 2025"),
    ("del tres al siete de marzo", "Falta el {}.", "3 de marzo", "4 de marzo"),
    ("el recibo de octubre", "Es el recibo de {}.", "octubre", "enero"),
    ("que sea el miercoles", "Puede el {}.", "miércoles", "jueves"),
    ("a las cinco y media de la tarde", "Puede a las {}.", "17:30", "17:00"),
    ("llevo tres semanas así", "Lleva {} así.", "21 días", "3 meses"),
    ("llevo quince días así", "Lleva {} así.", "2 semanas", "5 días"),
    ("llevo mes y medio así", "Lleva {} así.", "un mes y medio", "un año"),
    ("estoy en primero de cocina", "Está en {} de Cocina.", "1.º", "2º"),
    (
        "al seis cero cero once veintidós treinta y tres",
        "Llamar al {}.",
        "+34 600 112 233",
        "600112234",
    ),
    ("es el 600 112 233, 40 euros", "Teléfono: {}.", "600-11-22-33", "6001123"),
    (
        "ana punto gil arroba example punto com",
        "Enviar a {}.",
        "Ana.Gil@example.com",
        "gil@example.com",
    ),
    ("doce 34 56 78 zeta", "Su DNI es {}.", "12.345.678-Z", "12345678S"),
    ("mi nie es equis 123 45 67", "Su NIE es {}.", "X1234567L", "X1234576L"),
    ("soy iñigo balverde", "{} pide un papel.", "Íñigo Valverde", "Íñigo Valderas"),
    ("para mi hija mariana", "Es para {}.", "Mariana", "Ana"),
    ("se escribe ka o uve a ce", "Se apellida {}.", "Kovac", "Novak"),
    ("estoy en daw", "Estudia {}.", "Desarrollo de Aplicaciones Web", "Cocina"),
    ("I was charged one hundred and eighty", "They were charged {}.", "€180", "$18"),
    ("it was on March the third", "It was paid on {}.", "3 March", "3 May"),
    ("I have waited for a couple of weeks", "They have waited {}.", "two weeks", "2 months"),
    ("it is jo dot lee at example dot com", "Write to {}.", "jo.lee@example.com", "jo@example.com"),
    ("my number is six one two 345 six double oh", "Call them on {}.", "612345600", "612345660"),
]


@pytest.mark.parametrize(("said", "sentence", "right", "wrong"), VALUES)
def test_a_value_must_have_been_said_in_some_form(said, sentence, right, wrong):
    assert flags_for(sentence.format(right), said) == []
    assert flags_for(sentence.format(wrong), said) == [("not_said", wrong)]


@pytest.mark.parametrize(
    "summary",
    [
        "Le han cobrado dos veces.",
        "Es la segunda vez que ocurre.",
        "Pide hablar con Secretaría o con administración.",
        "Reclama. Quiere el IBAN del centro.",
    ],
)
def test_what_only_looks_like_a_value_is_left_to_the_model(summary):
    assert flags_for(summary, "me han vuelto a cobrar") == []


CORRECTIONS = [
    (["Fueron 180 euros, perdón, 150."], "Pagó {}.", "180 €", "150 €"),
    (["Fueron 180 euros.", "> Anotado.", "No son 180, son 150."], "Pagó {}.", "180 €", "150 €"),
    (["Antes le he dicho 180 euros, pero son 150."], "Pagó {}.", "180 €", "150 €"),
    (["Son 10 euros, perdón, 20 euros.", "Perdón, 10 euros."], "Pagó {}.", "20 €", "10 €"),
    (["Al 612345678.", "> ¿612345678?", "No, acaba en 79."], "Al {}.", "612345678", "612345679"),
    (["Al 612345678.", "> ¿Algo más?", "Mejor al 699000111."], "Al {}.", "612345678", "699000111"),
    (["El seis de abril. Perdón, el trece."], "Irá el {}.", "6 de abril", "13 de abril"),
    (["El lunes, no, el martes."], "Irá el {}.", "lunes", "martes"),
    (["voy el cinco de mayo ay no el cinco de junio"], "Irá el {}.", "5 de mayo", "5 de junio"),
    (["Quiero cocina.", "> Anotado.", "Mejor enfermería."], "Quiere {}.", "Cocina", "Enfermería"),
    (["Dos semanas, mejor dicho, tres."], "Lleva {}.", "2 semanas", "3 semanas"),
    (["Soy Ana Ferrer.", "No es Ferrer, es Ferrero."], "Llama {}.", "Ana Ferrer", "Ana Ferrero"),
    (["Es para mi hijo Pablo, perdón, Pedro."], "Es para {}.", "Pablo", "Pedro"),
    (["Quiero cocina, perdón, enfermería."], "Quiere {}.", "Cocina", "Enfermería"),
    (["Mi DNI es 12345678Z.", "Perdón, 12345687K."], "DNI: {}.", "12345678Z", "12345687K"),
    (["ana arroba x punto com, perdón, punto es"], "Enviar a {}.", "ana@x.com", "ana@x.es"),
    (["It was 80 euros, sorry, I mean 90."], "They paid {}.", "80 €", "90 €"),
]


@pytest.mark.parametrize(("lines", "sentence", "old", "new"), CORRECTIONS)
def test_the_last_correction_wins(lines, sentence, old, new):
    assert flags_for(sentence.format(new), *lines) == []
    assert flags_for(sentence.format(old), *lines) == [("corrected", old)]


@pytest.mark.parametrize(
    ("summary", "lines"),
    [
        ("Pagó 150 € y no 180 €.", ["Fueron 180 euros, perdón, 150."]),
        ("Su cuota es de 180 €.", ["Me cobraron 200 euros en vez de los 180."]),
        ("Llamar al 612345678.", ["Seis doce", "> Sí.", "34 56", "setenta y ocho"]),
        ("Pagó 180 €.", ["Pagué 180 euros.", "Y también 50 euros de libros."]),
        ("Estudia Cocina.", ["Estudio cocina.", "> Sí.", "No sé si pasarme a enfermería."]),
        ("Llamar al 612345678.", ["Es el 612345678.", "Y el de mi madre es el 699000111."]),
    ],
)
def test_a_second_value_is_not_always_a_correction(summary, lines):
    assert flags_for(summary, *lines) == []


@pytest.mark.parametrize(
    "answer", ["Vale.", "> ¿Quiere que le llamen?|Sí.", "> ¿Es eso lo que pagó, correcto?|No."]
)
def test_what_only_the_agent_said_is_no_evidence(answer):
    *question, reply = answer.split("|")
    agent = " ".join(["> La cuota es de 180 €.", *(each[2:] for each in question)])
    assert flags_for("Reclama 180 €.", "Quiero reclamar.", agent, reply) == [
        ("agent_only", "180 €")
    ]


@pytest.mark.parametrize(
    ("summary", "lines"),
    [
        ("Reclama 180 €.", ["> ¿Se refiere a la cuota de 180 €?", "Sí, esa."]),
        ("Reclama 180 €.", ["> Son 180 €. ¿Es correcto?", "Correcto."]),
        ("Pide una llamada el lunes.", ["> ¿Quiere que le llamen el lunes?", "Vale."]),
        ("Se le informó de que cuesta 180 €.", ["¿Cuánto cuesta?", "> Son 180 €."]),
        (
            "The agent offers a plan. It costs $200 a month for a client.",
            ["> The plan is $200.", "I will think."],
        ),
    ],
)
def test_the_agents_words_count_once_agreed_to_or_reported_as_its_own(summary, lines):
    assert flags_for(summary, *lines) == []


def test_our_own_records_need_not_have_been_said():
    summary = "Pregunta por T-0012 y pide que le llamen al 612 345 678."
    assert flags_for(summary, "llámenme", known=["+34612345678", "T-0012"]) == []
    assert len(flags_for(summary, "llámenme")) == 2


@pytest.mark.parametrize(
    ("summary", "flagged"),
    [
        ("Pide un certificado de", True),
        ("Pide un certificado…", True),
        ("Pide un certificado. Lo necesita cuanto", True),
        ("  ", True),
        ("Pide un certificado", False),
        ("quiero un certificado para", False),
    ],
)
def test_an_unfinished_summary_is_flagged(summary, flagged):
    assert flags_for(summary, "quiero un certificado para") == [("unfinished", "")] * flagged
