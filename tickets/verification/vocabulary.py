"""Word lists, in lower case and without accents."""


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


# With these a summary says what the caller did on the call. The caller seldom says them.
REPORTING = _words("""
    acepta afirma agradece anade asegura avisa comenta comunica confirma consulta cuenta deja desea
    dice exige explica facilita indica informa insiste llama manifiesta menciona necesita notifica
    ofrece pide prefiere pregunta presenta propone queja quiere reclama reporta requiere senala
    solicita
    accepts adds agrees asked asks called calls complains confirms demands explains mentions needs
    prefers reported reports requested requests said says states wanted wants wishes
""")

# Titles, parties and offices, which have capitals and name nobody.
NOT_NAMES = _words("""
    sr sra srta dr dra dna mr mrs ms miss agente cliente llamante usuario usuaria direccion jefatura
    estudios departamento orientacion administracion informatica ciclo grado medio superior modulo
    campus aula virtual internet web tel telf tfno contacto email correo importe fecha motivo
    agent caller client customer sales office department
""")
