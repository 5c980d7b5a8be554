import pytest

from agents.dialogue.facts import Kind


def values(facts):
    return [fact.value for fact in facts.items if fact.kind is not Kind.PROBLEM]


@pytest.mark.parametrize(
    ("said", "expected"),
    [
        ("Me llamo Lucía Ferrer y quería saber el horario.", ["Lucía Ferrer"]),
        ("Hola, soy Íñigo Muñoz Gil, necesito un papel.", ["Íñigo Muñoz Gil"]),
        ("Mi nombre es María del Carmen de la Fuente.", ["María del Carmen de la Fuente"]),
        ("Me llamo Xiomara Quispe, llamaba por una beca.", ["Xiomara Quispe"]),
        ("Me llamo Pedro Sanz, cursé cocina.", ["Pedro Sanz", "Cocina"]),
        ("El 612 345 678 o el 913 222 111.", ["612345678"]),
        ("Soy Ana, la madre de Pablo.", ["Ana", "Pablo"]),
        ("Soy Marta, de Cocina.", ["Marta", "Cocina"]),
        ("Soy José Luis Pérez-Soto, de Zaragoza.", ["José Luis Pérez-Soto"]),
        ("Es el seis doce, treinta y cuatro, cincuenta y seis, setenta y ocho.", ["612345678"]),
        ("Seiscientos doce, trescientos cuarenta y cinco, seis siete ocho.", ["612345678"]),
        ("Doble seis uno, cero cero, veintidos, cero cinco.", ["661002205"]),
        ("Más treinta y cuatro, 612 345 678.", ["+34612345678"]),
        ("Llámeme al 612 345 678. Una cosa más.", ["612345678"]),
        ("Mi DNI no lo tengo, mi móvil es 612345678.", ["612345678"]),
        ("Me han cobrado ciento ochenta euros dos veces.", ["180 €"]),
        ("Pagué mil doscientos euros.", ["1200 €"]),
        ("Pagué 1.200,50 €.", ["1200,50 €"]),
        ("Noventa y nueve con cincuenta.", ["99,50 €"]),
        ("Eran noventa y nueve euros con cincuenta.", ["99,50 €"]),
        ("Son doce euros y cinco céntimos.", ["12,05 €"]),
        ("Me cobraron ciento ochenta de más.", ["180 €"]),
        ("No me han devuelto los 180 euros.", ["180 €"]),
        ("Pagué 180 euros el cinco de octubre.", ["180 €", "5 de octubre"]),
        ("El uno de junio.", ["1 de junio"]),
        ("Empiezo el primero de junio.", ["1 de junio"]),
        ("El cinco de octubre de dos mil veintiséis.", ["5 de octubre de 2026"]),
        ("Fue el 05/10/2026.", ["5 de octubre de 2026"]),
        ("Estoy en segundo de aplicaciones web.", ["Desarrollo de Aplicaciones Web"]),
        ("Me interesa el ciclo de administración.", ["Administración"]),
        ("No quiero cocina, quiero auxiliar de enfermería.", ["Enfermería"]),
    ],
)
def test_a_value_is_read_in_its_canonical_form(hear, said, expected):
    assert values(hear(said)) == expected


@pytest.mark.parametrize(
    ("said", "expected"),
    [
        ("Hi, my name is Sarah O'Neill and I need help.", ["Sarah O'Neill"]),
        ("This is John Smith calling about nursing.", ["John Smith", "Enfermería"]),
        ("I'm worried, this is urgent.", []),
        ("It's six one two, three four five, six double oh.", ["612345600"]),
        ("I paid one hundred and eighty euros on the fifth of October.", ["180 €", "5 October"]),
        ("It was €99.50, on June the first, twenty twenty six.", ["99.50 €", "1 June 2026"]),
        ("I paid $180.", []),
        ("It's not cooking.", []),
    ],
)
def test_english_is_read(hear, said, expected):
    assert values(hear(said, language="en")) == expected


@pytest.mark.parametrize(
    "said",
    [
        "Soy alumno.",
        "Soy nueva aquí, soy autónoma.",
        "Ayer me llamó Marta.",
        "No me llamo Lucía.",
        "Lucía Ferrer.",
        "Mi expediente es el 612345678.",
        "He llamado al 912 345 678 y nadie contesta.",
        "Mi teléfono es el 612 34.",
        "Me cobraron dos veces.",
        "Tengo veinte años y son dos mil horas.",
        "Mil gracias.",
        "El 612345678 ya no es mi teléfono.",
        "No estoy matriculada en cocina.",
        "No son 180 euros.",
        "El 31 de febrero.",
        "Páseme con administración.",
        "Trabajo en una cocina.",
        "¿Qué es mejor, cocina o enfermería?",
        "No me interesa el ciclo de cocina.",
    ],
)
def test_no_value_is_invented(hear, said):
    assert values(hear(said)) == []


@pytest.mark.parametrize(
    ("lines", "expected"),
    [
        (["> ¿Me dice su nombre?", "Lucía Ferrer."], ["Lucía Ferrer"]),
        (["> ¿Con quién hablo?", "Sí, con Wei Zhang."], ["Wei Zhang"]),
        (["> ¿Me dice su nombre?", "Un momento."], []),
        (["> ¿Me dice su nombre?", "Prefiero no darlo."], []),
        (["Soy Lucía.", "> ¿Y sus apellidos?", "Ferrer Gil."], ["Lucía Ferrer Gil"]),
        (["> ¿Cuánto le cobraron?", "Ciento ochenta."], ["180 €"]),
        (["> ¿Cuántos años tiene?", "Dieciocho."], []),
        (["> ¿Su número de expediente?", "712345678."], []),
        (["612345678.", "> ¿Y su DNI?", "Acaba en 45."], ["612345678"]),
        (["> ¿Qué ciclo?", "Informática."], ["Informática"]),
        (["Mi móvil es el seis doce, treinta y cuatro", "cincuenta y seis, 78."], ["612345678"]),
        (["> ¿Su teléfono?", "612", "> Sí.", "345", "> Sí.", "678, gracias."], ["612345678"]),
        (["> ¿Su teléfono?", "612 34", "Perdón, 622 11 22 33."], ["622112233"]),
        (["> Cocina cuesta 180 € hasta el 5 de octubre. Llame al 912345678.", "Sí."], []),
    ],
)
def test_earlier_words_give_context_only(hear, lines, expected):
    assert values(hear(*lines)) == expected


@pytest.mark.parametrize(
    "opening",
    [
        "Hola, buenos días.",
        "Sí.",
        "(unintelligible audio)",
        "¿Hola? ¿Me oye?",
        "Buenas, me llamo Lucía Ferrer Gil.",
        "Soy la madre de Pablo Ruiz.",
        "Soy alumna de Administración y Finanzas.",
        "Mire, quería hacer una consulta.",
        "¿Es el centro Valdeluna?",
        "Mi teléfono es el 612 345 678.",
    ],
)
def test_an_opening_is_not_the_problem(hear, opening):
    facts = hear(opening, "> Dígame.", "no puedo entrar en el aula virtual", "y tampoco al correo")
    problems = [(fact.value, fact.position) for fact in facts.items if fact.kind is Kind.PROBLEM]
    assert problems == [("no puedo entrar en el aula virtual", 2)]


@pytest.mark.parametrize(
    "said",
    [
        "Hola, soy Ana y me han cobrado dos veces.",
        "Por la matrícula.",
        "¿A qué hora abren?",
        "Quería información de cocina.",
        "Mi hijo está enfermo.",
        "He perdido la contraseña.",
    ],
)
def test_a_short_reason_is_the_problem(hear, said):
    assert Kind.PROBLEM in [fact.kind for fact in hear(said).items]


@pytest.mark.parametrize(
    ("first", "later", "reason"),
    [
        ("¿Cuánto cuesta el ciclo?", "Quiero poner una reclamación por el comedor.", 1),
        ("¿Cuánto cuesta el ciclo?", "Pues la calefacción del aula no funciona.", 1),
        ("Quería información de cocina.", "Necesito un certificado de notas.", 1),
        ("¿Cuánto cuesta el ciclo?", "¿Y cuándo empiezan las clases?", 0),
        ("¿Cuánto cuesta el ciclo?", "Me han dicho que es caro, todavía no lo sé.", 0),
        ("¿Cuánto cuesta el ciclo?", "Prefiero que me llamen mañana.", 0),
        ("¿Por qué me han cobrado dos veces?", "Quiero poner una reclamación.", 0),
        ("Mi hijo está enfermo.", "Necesito un justificante.", 0),
    ],
)
def test_only_a_question_gives_way_to_a_later_complaint_or_request(hear, first, later, reason):
    (problem,) = (fact for fact in hear(first, later).items if fact.kind is Kind.PROBLEM)
    assert (problem.position, problem.revision) == (reason, 1)
