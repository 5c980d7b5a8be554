"""An objection to a sales call, put together from its parts, in whatever words and order.

Only for calls that we make, where "no", "stop" or "remove" near a call can mean little else.
"""

import re

from agents.dialogue.cues.phrases import END, Phrases, any_in, any_of, up_to

# These make it a wish about when to ring.
AT_TIMES = any_of(
    "manana|tarde|temprano|pronto|(?<!de )(?<!desde )(?:hoy|ahora)|por hoy|todavia|aun|antes"
    "|despues",
    "hasta(?! (?:luego|nunca|aqui|las narices|el gorro|los))|de momento|por ahora",
    "(?:por|en|de|a) (?:la |las |el |los )?(?:mananas?|tardes?|noches?|mediodia|horario)",
    "(?:a|de) (?:est?as? horas?|las (?!llamadas|listas)\\w+|la hora|primera hora)",
    "tan|durante|mientras|cuando|entre|esta (?:semana|tarde|manana|noche)|este (?:mes|fin)",
    "(?:el|los) (?:lunes|martes|miercoles|jueves|viernes|sabados?|domingos?|NAME|fin|fines)",
    "today|now(?! on)|yet|until|till|before|after|during|while|when|so (?:early|late)|tomorrow",
    "tonight|(?:in the|this|at|on|at this) (?:mornings?|afternoons?|evenings?|night|week"
    "|weekends?|time|hour|\\w+days?)",
)
_HOW_OR_WHEN = Phrases(
    AT_TIMES,
    "llam(?:e[ns]?|eis|arme) (?:de(?! (?:nuevo|una|verdad))|senor\\w*|dona?|asi)|sir|madam",
    not_after="ni|desde|a partir de",
)

_RING = "(?:llam|contact|molest|telefone|timbr|marqu|busqu)"
_RINGING = "(?:llam|contact|molest|telefone|marc|insist|ofrec|acos)(?:[aei]r|ando|iendo)"
# What we do to them. Not "no pude llamar", "no llamé" or "no me llamo".
_CONTACT = any_of(
    f"{_RING}(?:e[ns]|eis|aran|arais|asen)|(?:me|nos) {_RING}(?:e|ara|ase)|{_RINGING}(?:me|nos)",
    f"(?:(?:vuelv[ae][ns]?|volv(?:[ae]is|er|ie[rs][ae](?:n|is)?)) a|sig(?:a[ns]?|ais)|anden"
    f"|molest\\w+ en|tiempo)"
    f" {_RINGING}|pong(?:an|ais)(?: mas)? en contacto|comuniquen? conmigo"
    f"|recibir (?:mas )?informacion de ningun",
    "(?:insist|ofrezc)(?:a[ns]?|ais)|(?:lo )?intent(?:en|eis|arlo)|contactad[oa]|molestad[oa]",
    "llamadas|llamaditas?|telefonazos?|publicidad|propaganda|comunicaciones|spam|ofertas",
    "(?:est?a|otra|una|tanta|ninguna|proxima|ultima) llamada|(?:la )?(?:lata|brasa|tabarra|murga)",
    "(?:oiros|oirles|noticias (?:vuestras|suyas))|(?:hablar|saber) (?:con|de) vosotros"
    "|(?<=que me )hablen",
    f"(?:(?:call|ring|contact|bother)(?:ing)?|(?<!my )(?<!the )phon(?:e|ing))(?:{END}| me| us| here"
    "| again| back| this| my)|calls|further contact",
    "(?:be|being|im not|am not) (?:called|contacted|phoned|rung)|rung again",
)
_MY_DATA = (
    "(?:mis?|est[eao]s?|nuestr[oa]s?) (?:nombre|numero|telefono|movil|celular|datos|contacto|ficha)"
)
_MY_DATA += "|my (?:number|name|details|information|data)|this number"
# After "no", these welcome a call, or only report one.
_HARMLESS = any_of(
    "importa\\w*|molestan?|problemas?|dud\\w+|dej\\w+|olvid\\w+|pase|par[ao]n?|vi|pude|puedo|oigo",
    "oye|esperaba|he|has?|han|habeis|habia\\w*|iban?|ibais|van|se si|sabia|entiendo|cojo|coger",
    "\\w+ieron|volvio|mind|forget|hesitate|missed|has|have|had|could|can",
)
_WORD = f"(?: (?!{_HARMLESS} )\\w+)"
_REFUSED = Phrases(
    f"(?:no|ni|nunca|jamas|nadie|cero|niego|prohib\\w+|ahorr\\w+"
    f"|absten\\w+){_WORD}{{0,6}}? {_CONTACT}",
    f"(?:prohibido|absten\\w+ de|(?:pueden|podeis|puedes?|favor de|posible) no) {_RINGING}",
    f"no me (?:va(?:n|is|s)? a|t(?:eneis|ienen?) que|deben?) {_RINGING} mas(?! \\?)|como no llamar",
    "no (?:(?:tengo )?(?:ningun )?interes en que|me interesa que) me (?:sigan|llamen)",
    f"(?:dont|not|never|nobody|no|rather you didnt){_WORD}{{0,5}}? {_CONTACT}",
    "(?:me )?no (?:me |nos )?(?:llamas|llamais|llaman) mas|last time you (?:call|ring|phone)",
    "ultima llamada que (?:os|les|te) (?:cojo|atiendo)|no quiero (?:ni una mas|volver a hablar)",
    f"no(?: quiero(?: que)?| autorizo(?: que| el)?)? (?:us|guard|teng"
    f"|conserv)\\w+(?: de)? (?:{_MY_DATA})",
    "no (?:quiero (?:estar|figurar|aparecer|seguir) en \\w+ (?:lista|base)"
    "|me teng\\w+ apuntad[oa])",
    "no (?:se (?:vuelva a )?repit\\w+|se vuelva a repetir|(?:vuelvan|volvais) a hacer\\w*)",
    f"que me {_RING}\\w+ y no quiero",
    not_after="(?:por que|why|que ya|(?:pens|cre)\\w+ que(?: ya)?|(?:he dicho|digo) que no)",
    not_before="(?:la atencion|(?:al|a) (?:fijo|trabajo))",
)
_END_IT = any_of(
    "(?:dej|par|ces|cort|acab|termin|cancel|suspend)(?:en?|eis|ad|a|ar|aran|arais|asen|aron|ais)",
    "basta|ya (?:vale|esta bien)|fuera|stop|quit|cease|end|enough",
)
_ENDED = Phrases(
    f"{_END_IT}(?: ya)?(?: (?:de|con|las|est?as|sus|vuestras|dar\\w*|the|these|with|your))*"
    f" (?:{_CONTACT}|{_RINGING})",
    f"{_END_IT}(?: ya)? de (?:usar|guardar) (?:{_MY_DATA})",
    f"(?:{_CONTACT}|de llamar){up_to(3)} (?:acabar|terminar|parar|cesar|stop)"
    f"|{_CONTACT} , (?:parad|paren|basta"
    "|ya no mas|end them)",
    f"(?:par(?:en|ad)|basta) (?:ya|de una vez)(?:{END}| con)|(?:dejar(?:me|nos)|me \\w+ a dejar"
    f"|me dej\\w+) (?:en "
    "(?:paz|NAME)|tranquil[oa])",
    f"(?:dejadlo|dejenlo) ya{END}",
    not_after="no(?: me)?|sin|dont|quiero",
)
_REMOVE = any_of(
    "(?:borr|quit|elimin|retir|tach|desapunt|tir|sac)(?:a[ns]?|ais|e[ns]?|eis|ad|ar|arais|aran"
    "|asen)",
    "saqu(?:e[ns]?|eis)|(?:exclu[iy]|suprim|destru[iy]|desuscrib|pierd|perdi?er)\\w+",
    "remove|delete|erase|cross|drop|get rid of",
)
_OFF = any_of(
    f"{END}| ya| de (?:ahi|aqui|todo\\w*|una vez|donde|esto|futuras \\w+|(?:sus?"
    f"|vuestr\\w+) \\w+|las llamadas)",
    " de la (?:\\w+ )?(?:lista|agenda|publicidad|base)",
)
_REMOVED = Phrases(
    f"{_REMOVE}(?: ya| todos)? (?:{_MY_DATA})|(?:{_MY_DATA})(?: ,| lo quiero)? fuera",
    f"(?:{_REMOVE}|salir)(?:me|nos){_OFF}|(?:me|nos)(?: (?:pod|pued)\\w+)? {_REMOVE}{_OFF}",
    f"(?:(?:me|nos)(?: (?:pod|pued)\\w+)? (?:d[ae]\\w*|dier\\w+|doy)|d[ae]\\w*(?:me"
    f"|nos)) de baja{_OFF}",
    f"olvid(?:\\w+se|aos|aros|ate) de (?:{_MY_DATA}|llamar\\w*)|como (?:que|si) no exist\\w+",
    "(?:borr|elimin)(?:e|en|a|ad)lo todo|no quiero que (?:tengais|tengan) nada mio",
    "robins?on(?! crusoe)|lista (?:negra|de no (?:molestar|llamar))|retir\\w+ (?:el|mi) permiso",
    not_after="no(?: me| nos| quiero| se)?|dont",
    not_before="de (?:espera|admitidos|cuenta)|antiguos?|viejo|y (?:pon|apunt|anot)\\w+|si no me",
)
_THREAT = Phrases("policia|denunci\\w+|consumo|abogad[oa]|bloque\\w+|report|police|block")
_RINGS_AGAIN = Phrases("a llamar\\w*|llamada|llamais|llaman|call again")
_WANTS_A_CALL = Phrases("llam(?:a|e|en|ad)me|call me (?:on|at|back)", not_after="no|dont")

_AGAINST = Phrases(
    "no|ni|nunca|jamas|sin|basta|fuera|sobran?|hart[oa]s?|cansad[oa]s?|frit[oa]s?|narices|ultima",
    "(?:ces|ahorr|evit|prohib|denunci|bloque|acab|borr|elimin|quit|tach|saqu|anul|cancel)\\w+",
    "dont|not|never|stop|enough|without|rid|nobody|lose|off|sick",
)
_ABOUT_BEING_RUNG = Phrases(
    f"{_CONTACT}|llamando|llamais|(?:sus?|vuestr[oa]s?) (?:listas?|archivos?|sistema|base)",
    f"(?<=de )(?:{_MY_DATA})|from you|your list",
    not_after=f"{_HARMLESS}(?: \\w+){{0,3}}|(?:pued|pod)\\w+|para que|por que no|dont you",
)
_NO_ALONE = re.compile(" no(?= ,)")


def objects(text: str) -> bool:
    if _WANTS_A_CALL.are_in(text):
        return _REMOVED.are_in(text)
    return any(
        _REMOVED.are_in(each)
        or (_THREAT.are_in(each) and _RINGS_AGAIN.are_in(each))
        or (any_in(each, _REFUSED, _ENDED) and not speaks_of_times(each))
        for each in _sentences(text)
    )


def may_object(text: str) -> bool:
    """Enough to ask whether they do."""
    return any(
        _AGAINST.are_in(each) and _ABOUT_BEING_RUNG.are_in(each) and not speaks_of_times(each)
        for each in _sentences(_NO_ALONE.sub("", text))
    )


def speaks_of_times(text: str) -> bool:
    return _HOW_OR_WHEN.are_in(text)


def _sentences(text: str) -> list[str]:
    return [f"{each} " for each in re.split("(?<= [.?])", text.rstrip())]
