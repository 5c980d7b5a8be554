from asgiref.sync import async_to_sync
from django.conf import settings
from django.contrib import messages
from django.contrib.auth.decorators import permission_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST, require_safe

from agents import services
from agents.addresses import socket_url
from agents.forms import AgentForm
from agents.models import Agent
from agents.rehearsal.chat import Chat
from agents.switchboard import responders_of, switchboard_of
from base.pages import parameter, render_list

may_edit = permission_required("agents.change_agent", raise_exception=True)


@require_safe
def agent_list(request: HttpRequest) -> HttpResponse:
    agents = Agent.objects.filter(name__icontains=parameter(request, "q"))
    return render_list(request, "agents/list.html", agents)


@permission_required("agents.add_agent", raise_exception=True)
def new_agent(request: HttpRequest) -> HttpResponse:
    form = _form(request, Agent())
    if form.is_valid():
        services.create_agent(form.instance)
        return redirect(form.instance)
    return render(request, "agents/new.html", {"form": form})


@may_edit
@never_cache  # The page holds the secret.
def agent_detail(request: HttpRequest, slug: str) -> HttpResponse:
    agent = get_object_or_404(Agent, slug=slug)
    # An instance of its own, since a form writes even refused values into it.
    form = _form(request, Agent.objects.get(pk=agent.pk))
    if form.is_valid():
        if switchboard := switchboard_of(request):
            async_to_sync(switchboard.warm_before_saving)(form.instance.persona)
        services.save_edits(form.instance)
        Chat(request.session, agent).restart()
        messages.success(request, _("Saved. New calls use it from now on."))
        return redirect(agent)
    context = {
        "agent": agent,
        "form": form,
        "socket_url": socket_url(agent, settings.PUBLIC_URL or request.build_absolute_uri("/")),
        "is_public": bool(settings.PUBLIC_URL),
        "turns": Chat(request.session, agent).turns,
    }
    return render(request, "agents/agent.html", context)


@require_POST
@may_edit
def rotate_secret(request: HttpRequest, slug: str) -> HttpResponse:
    agent = get_object_or_404(Agent, slug=slug)
    services.rotate_secret(agent)
    messages.success(request, _("The address has changed. Paste the new one into Retell now."))
    return redirect(agent)


def _form(request: HttpRequest, agent: Agent) -> AgentForm:
    return AgentForm(request.POST or None, instance=agent, responders=responders_of(request))
