from telemetry.trace import Utterance


def call(*lines):
    """The agent's lines start with "> ". Everyone in these tests is invented."""
    return [
        Utterance("agent", line[2:]) if line.startswith("> ") else Utterance("user", line)
        for line in lines
    ]
