"""Clauses that have the words of an opt-out and are about something else.

Each kind is a closed list, so that a wording which is not known here still counts as an opt-out.
"""

from agents.dialogue.cues.phrases import END, START, Phrases, any_of

_OF_THE_SCHOOL = any_of(
    "(?:charla|visita|jornada|cita|entrevista|prueba|clase|asignatura|optativa|practica|tutoria)s?",
    "(?:taller|examen|reunion|sesion|excursion|actividad|comedor|autobus)(?:es)?",
    "(?:turno|curso|ciclo|modulo|seminario|evento|viaje)s?|webinar|puertas abiertas|transporte",
    "grupo de(?: whatsapp de)?(?: la)? (?:clase|mananas?|tardes?|noche|practicas)",
    "talk|visit|tour|open day|appointment|interview|exam|class|workshop|module|course|trip",
    "session|meeting|(?:morning|afternoon|evening|class) (?:group|shift)",
)
_TAKE_ME_OFF = any_of(
    r"(?:borr|quit|elimin|desapunt|tach|sac|saqu|retir)\w*(?:me|nos)",
    r"(?:me|nos)(?: (?:pod|pued)\w+)? (?:borr|quit|elimin|desapunt|tach|sac|saqu|retir)\w+",
    r"(?:(?:me|nos)(?: (?:pod|pued)\w+)? d[aeio]\w*|d[ae]\w*(?:me|nos)) de baja",
    "(?:take|remove|delete|cross|drop) (?:me|us)",
)
_RECURRING_TIME = any_of(
    r"a la hora de(?:l| la)? \w+|por las? (?:manana|tarde|noche)s?|entre semana",
    "los (?:fines de semana|findes|lunes|martes|miercoles|jueves|viernes|sabados|domingos)",
)
_LOOK_ALIKES = Phrases(
    f"{_TAKE_ME_OFF} (?:de la lista )?(?:del?|from|off|out of)"
    rf"(?: (?:la|las|los|es[aeo]s?|est[aeo]s?|mi|the|that|this|my|\w+days))? {_OF_THE_SCHOOL}",
    f"{START} {_RECURRING_TIME}(?: prefiero que| mejor)? no (?:me |nos )?"
    f"(?:llam|molest)(?:e[ns]?|eis){END}",
    # What has happened, or might.
    rf"{START} (?:me )?dejaron de llamar\w*|why (?:did|have) you stop(?:ped)? (?:calling|ringing)",
    "no (?:me|nos) (?:entraban|llegaban|salian) (?:las|sus|vuestras) llamadas",
    r"si me doy de baja(?=[^?]* \?)",
)
# Beside one of these, the clause may be the start of an opt-out after all.
_SAYS_MORE = Phrases(
    r"llam\w+|listas?|listados?|datos|numero|telefono|movil|publicidad|todo|todas partes|siempre",
    "nunca|tampoco|ni|(?:y|,)(?: tambien| de paso)? del?|(?:nada|saber) mas|interesa",
    r"call\w*|ring\w*|lists?|data|number|everything|ever|never|either|interested|and (?:from|off)",
)


def without_look_alikes(text: str) -> str:
    """Whatever else the text says is left to be heard."""
    rest = _LOOK_ALIKES.struck_from(text)
    return text if rest == text or _SAYS_MORE.are_in(rest) else rest
