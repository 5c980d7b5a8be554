import re
from datetime import timedelta

from django import forms
from django.db.models import Q, QuerySet
from django.http import QueryDict

from telemetry.audit.models import Entry
from telemetry.filters import day_field
from telemetry.rollups.period import midnight


class LogFilters(forms.Form):
    q = forms.CharField(required=False)
    who = forms.CharField(required=False)
    did = forms.CharField(required=False)
    what = forms.CharField(required=False)

    def __init__(self, address: QueryDict) -> None:
        super().__init__(address)
        self.fields |= {"from": day_field(), "to": day_field()}

    @property
    def narrowed(self) -> bool:
        """By more than the search."""
        return any(self.data.get(name) for name in self.fields if name != "q")

    def entries(self) -> QuerySet[Entry]:
        if not self.is_valid():
            return Entry.objects.none()
        chosen = self.cleaned_data
        since, until = chosen["from"], chosen["to"]
        # A ticket's reference, such as T-0012, ends in its number.
        key = re.sub(r"(?i)^T-0*", "ticket:", chosen["q"])
        conditions = {
            "q": Q(target__iexact=key) | Q(target__iendswith=f":{key}"),
            # An account that was renamed has its earlier entries under the old name.
            "who": Q(username=chosen["who"]) | Q(user__username=chosen["who"]),
            "did": Q(action__endswith=f".{chosen['did']}"),
            "what": Q(action__startswith=f"{chosen['what']}."),
            "from": since and Q(at__gte=midnight(since)),
            "to": until and Q(at__lt=midnight(until + timedelta(days=1))),
        }
        return Entry.objects.filter(*(each for name, each in conditions.items() if chosen[name]))
