"""A browser call's wait beside the three stages in a row, and how well each Whisper hears."""

import asyncio
import time
from contextlib import closing, suppress
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path
from statistics import median
from typing import Any

import numpy as np
from django.utils import timezone

from agents.dialogue.conversation import Conversation
from agents.dialogue.deadlines import Deadlines
from agents.dialogue.dialogue import Dialogue
from agents.dialogue.persona import Persona
from agents.dialogue.responder import Responder
from agents.dialogue.warming import warm_prompt
from agents.engines.interface import DEFAULT_ENGINE
from agents.models import Agent
from agents.rehearsal.script import Situation
from agents.rehearsal.stage import pick_up
from agents.voice import once
from agents.voice.audio import RATE, Samples, Sound
from agents.voice.call import State, VoiceCall
from agents.voice.detector import FRAME, FRAME_S
from agents.voice.studio import Booth, Studio, whisper_name
from centralita.bench import word_errors
from centralita.bench.word_errors import LINES
from centralita.demo import school
from centralita.runtime import Runtime
from telemetry.trace import TurnTrace, Utterance

Figures = dict[str, Any]

# Stands for the agent's speech, during which both designs cache the conversation.
_PLAYING_S = 3
_AUDIBLE = 0.02
_MOST_TURNS = 8


def measure(turns: int, recordings: Path | None) -> Figures:
    school.load()
    persona = Agent.objects.get(slug="alex").persona
    return asyncio.run(_measure(persona, min(turns, _MOST_TURNS), recordings))


async def _measure(persona: Persona, turns: int, recordings: Path | None) -> Figures:
    with closing(Studio()) as studio:
        booth = await studio.open(persona.language)
        spoken = await word_errors.speak(booth, LINES)
        questions = [_trimmed(each.samples) for each in spoken[:turns]]
        async with Runtime().alone() as responders:
            # Out of reach, so that the first sound is the answer and not a holding line.
            responder = replace(responders[DEFAULT_ENGINE], deadlines=Deadlines(600, 600))
            # A sampled reply can be three times as long as another, and a small model repeats
            # its first habit for a whole call. So nothing is sampled, and each question is a call.
            responder.temperature = 0
            in_a_row, pipelined = [], []
            for samples in questions:
                in_a_row.append(await _in_a_row(responder, persona, booth, samples))
                pipelined.append(await _pipelined(responder, persona, booth, samples))
        sets = {"clear": spoken, "noisy": word_errors.with_noise(spoken)}
        if recordings is not None:
            sets = {"recordings": await asyncio.to_thread(word_errors.read_folder, recordings)}
        return {
            "model": responder.engine.model,
            "engine": responder.engine.name,
            "whisper": whisper_name(),
            "in_a_row": _medians(in_a_row),
            "pipelined": _medians(pipelined),
            "word_errors": await word_errors.measure(booth, sets),
        }


async def _fresh_call(responder: Responder, persona: Persona, design: str) -> Conversation:
    """With a cache salt of its own, so that neither design profits from the other's run."""
    persona = replace(persona, slug=design)
    await warm_prompt(responder, persona)
    return pick_up(persona, Situation.OPEN, {}, timezone.localtime()).conversation()


async def _in_a_row(
    responder: Responder, persona: Persona, booth: Booth, samples: Samples
) -> Figures:
    """It is told when the speech ends, where a real call must wait to be sure."""
    dialogue = Dialogue(responder, await _fresh_call(responder, persona, "in-a-row"))
    dialogue.update()
    await asyncio.sleep(_PLAYING_S + len(samples) / RATE)
    heard = await once.hear(booth, np.pad(samples, RATE // 2))
    answered = await once.answer(booth, dialogue, heard.words)
    await dialogue.close()
    stages = {"stt_ms": heard.stt_ms, "llm_ms": answered.llm_ms, "tts_ms": answered.tts_ms}
    return stages | {"total_ms": sum(stages.values())} | _said(answered.trace)


async def _pipelined(
    responder: Responder, persona: Persona, booth: Booth, samples: Samples
) -> Figures:
    """The real call, fed at the speed of speech. The wait counts from the last audible sample."""
    caller, conversation = _Caller(), await _fresh_call(responder, persona, "pipelined")
    call = VoiceCall(responder, conversation, booth, caller, remind_after_s=600)
    running = asyncio.create_task(call.run())

    async def say(samples: Samples) -> None:
        started_s = time.perf_counter()
        for start in range(0, len(samples), FRAME):
            frame = samples[start : start + FRAME]
            await asyncio.sleep(started_s + (start + len(frame)) / RATE - time.perf_counter())
            call.hear(frame)
        if running.done():
            raise RuntimeError(f"The call ended early: {running.result()}")

    try:
        while caller.state is not State.LISTENING:
            for clip in range(len(caller.sounds_s)):
                call.played(clip, 1)
            await say(_silence(FRAME_S))
        await say(_silence(_PLAYING_S))
        await say(samples)
        ended_s, clips = time.perf_counter(), len(caller.sounds_s)
        while not (caller.traces and len(caller.sounds_s) > clips):
            await say(_silence(FRAME_S))
    finally:
        running.cancel()
        with suppress(asyncio.CancelledError):
            await running
    trace, waited_ms = caller.traces[-1], (caller.sounds_s[clips] - ended_s) * 1000
    return _stages(trace, ended_s) | {"total_ms": waited_ms} | _said(trace)


@dataclass
class _Caller:
    state: State | None = None
    sounds_s: list[float] = field(default_factory=list)
    traces: list[TurnTrace] = field(default_factory=list)

    def show_state(self, state: State) -> None:
        self.state = state

    def caption(self, entry: int, said: Utterance, *, over: bool, cut: bool) -> None:
        pass

    def play(self, clip: int, sound: Sound) -> None:
        self.sounds_s.append(time.perf_counter())

    def stop_playing(self) -> None:
        pass

    def show_turn(self, entry: int, trace: TurnTrace) -> None:
        self.traces.append(trace)


def _stages(trace: TurnTrace, ended_s: float) -> Figures:
    """What each adds to the wait. Recognition shares its time with the pause."""
    synthesis = next(span for span in trace.spans if span.name == "synthesis")
    return {
        "stt_ms": (trace.arrived_s - ended_s) * 1000,
        "llm_ms": synthesis.start_ms,
        "tts_ms": synthesis.duration_ms,
    }


def _said(trace: TurnTrace) -> Figures:
    said: Figures = {"heard": trace.question, "reply": trace.reply, "outcome": trace.outcome}
    said["spans"] = [asdict(span) for span in trace.all_spans()]
    return said | {"reply_words": len(trace.reply.split()), "draft_used": trace.draft_used}


def _medians(turns: list[Figures]) -> Figures:
    keys = ("stt_ms", "llm_ms", "tts_ms", "total_ms", "reply_words")
    return {key: round(median(turn[key] for turn in turns)) for key in keys} | {"turns": turns}


def _trimmed(samples: Samples) -> Samples:
    return samples[: np.flatnonzero(np.abs(samples) > _AUDIBLE)[-1]]


def _silence(seconds: float) -> Samples:
    return np.zeros(round(seconds * RATE), np.float32)
