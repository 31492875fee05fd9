"""What the message box sends, in the inbox and on an assistant's page."""

from collections.abc import Callable

from django import forms
from django.db import transaction
from django.http import HttpRequest, HttpResponse, HttpResponseBadRequest

from channels_app.media.uploads import Upload, attached
from common.errors import Refusal
from tenants.admin.repeats import is_repeat

MAX_TYPED = 4096


class MessageForm(forms.Form):
    text = forms.CharField(max_length=MAX_TYPED)
    file = forms.FileField(required=False)
    mode = forms.ChoiceField(choices=[(mode, mode) for mode in ("reply", "note")], required=False)

    def __init__(self, request: HttpRequest) -> None:
        super().__init__(request.POST, request.FILES)
        self.fields["text"].required = "file" not in request.FILES

    def clean_file(self) -> Upload | None:
        try:
            return attached(self.cleaned_data["file"]) if self.cleaned_data["file"] else None
        except Refusal as refusal:
            raise forms.ValidationError(str(refusal)) from refusal

    def clean_text(self) -> str:
        return self.cleaned_data["text"].replace("\r\n", "\n")


def problem_of(form: forms.Form) -> str:
    return " ".join(str(error) for errors in form.errors.values() for error in errors)


def receive_once(request: HttpRequest, store: Callable[[str, Upload | None, str], object]) -> None:
    """Call `store(text, file, mode)`, unless this is the retry of a send whose answer was lost."""
    form = MessageForm(request)
    if not form.is_valid():
        raise Refusal(problem_of(form))
    with transaction.atomic():
        if not is_repeat(request):
            store(form.cleaned_data["text"], form.cleaned_data["file"], form.cleaned_data["mode"])


def refused(refusal: Refusal) -> HttpResponse:
    """A refusal as plain text, which the page shows beside the message box."""
    return HttpResponseBadRequest(str(refusal), content_type="text/plain; charset=utf-8")
