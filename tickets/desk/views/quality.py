from datetime import timedelta

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils import timezone
from django.utils.translation import gettext as _
from django.views.decorators.http import require_safe

from base.pages import parameter
from tickets import flags
from tickets.desk.quality import measure
from tickets.desk.review import Reason


@require_safe
def quality_page(request: HttpRequest) -> HttpResponse:
    periods = {"7": _("Last 7 days"), "30": _("Last 30 days"), "90": _("Last 90 days")}
    days = parameter(request, "days")
    quality = measure(timezone.now() - timedelta(days=int(days)) if days in periods else None)
    reasons = dict(Reason.choices)
    context = {
        "quality": quality,
        "by_version": [
            (version or _("No prompt"), tally) for version, tally in quality.by_version.items()
        ],
        "by_flag": [
            (flags.title(code) if code else _("Without flags"), tally)
            for code, tally in quality.by_flag.items()
        ],
        "reasons": [(reasons.get(key, _("Not recorded")), count) for key, count in quality.reasons],
        "periods": periods.items(),
        "days": days,
    }
    return render(request, "tickets/quality.html", context)
