from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from agents.models import Agent
from agents.rehearsal.chat import Chat
from agents.switchboard import responder_for, responders_of
from agents.views import may_edit
from base.language.text import storable

_LONGEST_MESSAGE = 2000


@require_POST
@may_edit
def say(request: HttpRequest, slug: str) -> HttpResponse:
    agent = get_object_or_404(Agent, slug=slug)
    words = storable(request.POST.get("words", "")).strip()
    responder = responder_for(agent.engine, responders_of(request))
    if not 0 < len(words) <= _LONGEST_MESSAGE:
        problem = _("Write a message of up to %(limit)d characters.") % {"limit": _LONGEST_MESSAGE}
    elif responder is None:
        problem = _("The agent is not ready yet. Try again in a moment.")
    else:
        Chat(request.session, agent).say(words, responder)
        problem = words = ""
    return _respond(request, agent, problem, words)


@require_POST
@may_edit
def restart(request: HttpRequest, slug: str) -> HttpResponse:
    agent = get_object_or_404(Agent, slug=slug)
    Chat(request.session, agent).restart()
    return _respond(request, agent)


def _respond(
    request: HttpRequest, agent: Agent, problem: str = "", words: str = ""
) -> HttpResponse:
    if "HX-Request" not in request.headers:
        if problem:
            messages.error(request, problem)
        return redirect(agent)
    turns = Chat(request.session, agent).turns
    context = {"agent": agent, "turns": turns, "problem": problem, "words": words, "focus": True}
    return render(request, "agents/_chat.html", context)
