"""The state of one call, across all of its sockets."""

import asyncio
import time
from collections.abc import Awaitable, Callable, Sequence
from contextlib import aclosing
from dataclasses import dataclass
from typing import Protocol

from agents.dialogue.conversation import CallDetails, Conversation
from agents.dialogue.dialogue import Dialogue
from agents.dialogue.intake import OpenRequest
from agents.dialogue.memory import CallerMemory
from agents.retell import frames
from base.language.sentences import split_sentences
from base.tasks import OwnedTasks, cancel_once
from telemetry.trace import Outcome, TurnTrace, Utterance

# After a reconnect Retell may repeat an unanswered request, or say nothing and wait.
WAIT_FOR_REPEAT_S = 1.0
# The transcript changes with every word, far more often than it is worth storing.
_STORE_TRANSCRIPT_AFTER_S = 1.0
# Soon, so that a crash loses no request, but out of the way of the answer's start.
_STORE_REQUEST_AFTER_S = 0.05


class Socket(Protocol):
    async def send_frame(self, frame: frames.Outbound) -> None: ...


class CallRecord(Protocol):
    """None of these may block."""

    def connected(self) -> None: ...
    def disconnected(self) -> None: ...
    def details(self, details: CallDetails) -> None: ...
    def transcript(self, transcript: Sequence[Utterance]) -> None: ...
    def turn(self, trace: TurnTrace) -> None: ...


@dataclass
class _Answer:
    """The newest request, and how far its answer has got."""

    request: frames.ResponseRequest
    socket: Socket
    trace: TurnTrace
    complete: bool = False
    # Retell has shown that it arrived. A finished send alone proves no delivery.
    heard: bool = False


class LiveCall:
    def __init__(
        self,
        dialogue: Dialogue,
        record: CallRecord,
        recall: Callable[[CallDetails], Awaitable[CallerMemory | None]],
        *,
        greeted: bool,
    ) -> None:
        self._dialogue = dialogue
        self._record = record
        self._recall = recall
        self._recalling: asyncio.Task[None] | None = None
        self._unstored: asyncio.TimerHandle | None = None
        self._greeted = self._under_way = greeted
        self._sockets: list[Socket] = []  # Oldest first.
        self._tasks = OwnedTasks()
        self._answer: _Answer | None = None
        self._answering: asyncio.Task[None] | None = None
        self._resuming: asyncio.Task[None] | None = None
        self._alone_since_s = time.monotonic()

    @property
    def conversation(self) -> Conversation:
        return self._dialogue.conversation

    @property
    def connected(self) -> bool:
        return bool(self._sockets)

    @property
    def seconds_without_socket(self) -> float:
        return 0.0 if self._sockets else time.monotonic() - self._alone_since_s

    def note_tickets(self, stored: Sequence[OpenRequest]) -> None:
        self._dialogue.intake.stored = stored

    async def attach(self, socket: Socket) -> None:
        greeting = "" if self._greeted else self.conversation.persona.greeting
        greeting = " ".join(split_sentences(greeting))
        self._greeted = True
        self._sockets.append(socket)
        self._record.connected()
        self._resume_unanswered()
        await socket.send_frame(frames.Config())
        await socket.send_frame(frames.Response(0, greeting, True))
        if greeting:
            self._dialogue.said(greeting)

    def detach(self, socket: Socket, *, broken: bool = False) -> None:
        if socket not in self._sockets:
            return
        self._sockets.remove(socket)
        if not self._sockets:
            if broken and not self._under_way:  # A failed dial: nobody heard the greeting.
                self._greeted = False
            self._stop_answering(Outcome.DISCONNECTED)
            self._dialogue.pause()
            self._alone_since_s = time.monotonic()
            self._store_transcript()
            self._record.disconnected()
        elif self._answer and self._answer.socket is socket:
            self._resume_unanswered()

    async def receive(self, socket: Socket, frame: frames.Inbound) -> None:
        """Returns at once: the socket's next frame waits for it."""
        self._under_way = True
        match frame:
            case frames.Ping(timestamp):
                echo = int(time.time() * 1000) if timestamp is None else timestamp
                await socket.send_frame(frames.Ping(echo))
            case frames.Details(details):
                self._dialogue.update(details=details)
                self._record.details(details)
                if self._recalling is None and details.caller_number:
                    self._recalling = self._tasks.spawn(self._load_memory(details))
            case frames.Update(transcript):
                if not self._overtaken(socket):
                    self._replace_transcript(transcript)
                    if (answer := self._answer) and answer.complete and not answer.heard:
                        answer.heard = socket is answer.socket or not self.conversation.question
            case frames.ResponseRequest():
                if self._is_newest(socket, frame):
                    self._replace_transcript(frame.transcript)
                    self._start_answering(socket, frame)

    async def close(self) -> None:
        for socket in list(self._sockets):
            self.detach(socket)
        await self._tasks.cancel()
        await self._dialogue.close()

    async def _load_memory(self, details: CallDetails) -> None:
        if memory := await self._recall(details):
            self._dialogue.update(memory=memory)
            if not self.connected:
                self._dialogue.pause()

    def _overtaken(self, socket: Socket) -> bool:
        """Whether Retell has since sent a request on a newer socket."""
        newer = self._sockets[self._sockets.index(socket) + 1 :]
        return self._answer is not None and self._answer.socket in newer

    def _is_newest(self, socket: Socket, request: frames.ResponseRequest) -> bool:
        if self._answer is None or request.response_id > self._answer.request.response_id:
            return True
        # On a new socket even an old id is a fresh request: our answer may never have arrived.
        return socket is not self._answer.socket and not self._overtaken(socket)

    def _replace_transcript(self, transcript: Sequence[Utterance]) -> None:
        # A frame without one must not erase what was said.
        if transcript and transcript != self.conversation.transcript:
            self._dialogue.update(transcript=transcript)
            self._unstored = self._unstored or asyncio.get_running_loop().call_later(
                _STORE_TRANSCRIPT_AFTER_S, self._store_transcript
            )

    def _store_transcript(self) -> None:
        if self._unstored is not None:
            self._unstored.cancel()
            self._unstored = None
            self._record.transcript(self.conversation.transcript)

    def _start_answering(self, socket: Socket, request: frames.ResponseRequest) -> None:
        self._stop_answering(Outcome.SUPERSEDED)
        asyncio.get_running_loop().call_later(_STORE_REQUEST_AFTER_S, self._store_transcript)
        trace = TurnTrace(request.response_id)
        self._answer = _Answer(request, socket, trace)
        self._answering = self._tasks.spawn(self._speak(self._answer))
        # Unlike a `finally`, this also runs for a task that is cancelled before it starts.
        self._answering.add_done_callback(lambda _: self._record_turn(trace))

    def _stop_answering(self, outcome: Outcome) -> None:
        cancel_once(self._resuming)
        if self._answer and not self._answer.complete:
            self._answer.trace.outcome = self._answer.trace.outcome or outcome
            cancel_once(self._answering)

    def _resume_unanswered(self) -> None:
        if self._answer and not self._answer.heard:
            self._stop_answering(Outcome.DISCONNECTED)
            self._resuming = self._tasks.spawn(self._answer_again(self._answer))

    async def _answer_again(self, answer: _Answer) -> None:
        await asyncio.sleep(WAIT_FOR_REPEAT_S)
        self._resuming, socket = None, self._sockets[-1]
        if not answer.complete:
            self._start_answering(socket, answer.request)
        elif not answer.heard:  # If it did arrive, Retell drops this copy.
            answer.socket = socket
            again = frames.Response(answer.request.response_id, answer.trace.reply, True)
            await socket.send_frame(again)

    async def _speak(self, answer: _Answer) -> None:
        response_id, trace = answer.request.response_id, answer.trace
        if answer.request.reminder and not self.conversation.question:
            trace.outcome = Outcome.REMINDER
            trace.reply = self.conversation.persona.wording.reminder
            answer.complete = True
            self._dialogue.said(trace.reply)
            await answer.socket.send_frame(frames.Response(response_id, trace.reply, True))
            return
        async with aclosing(self._dialogue.reply(trace)) as speeches:
            async for speech in speeches:
                answer.complete = speech.last
                # Retell joins the pieces as they are, so the spaces are ours to supply.
                text = speech.text if speech.last else f"{speech.text} "
                await answer.socket.send_frame(frames.Response(response_id, text, speech.last))

    def _record_turn(self, trace: TurnTrace) -> None:
        trace.outcome = trace.outcome or Outcome.DISCONNECTED
        self._store_transcript()
        self._record.turn(trace)
