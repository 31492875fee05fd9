"""A text box that takes a paste of any length, so that the page can say what is wrong with it and lose nothing."""

from typing import Any

from django import forms
from unfold.widgets import UnfoldAdminTextareaWidget


class LongTextWidget(UnfoldAdminTextareaWidget):
    """Django refuses a form whose fields are large, so balcao/long_text.js posts a long text as a file."""

    class Media:
        js = ["balcao/long_text.js"]

    def value_from_datadict(self, data: Any, files: Any, name: str) -> str | None:
        if file := files.get(name):
            file.seek(0)
            return str(file.read().decode(errors="replace")).replace("\r\n", "\n")
        return data[name].replace("\r\n", "\n") if name in data else None

    def value_omitted_from_data(self, data: Any, files: Any, name: str) -> bool:
        return name not in data and name not in files


class LongTextField(forms.CharField):
    """It has no `maxlength`, at which a browser would cut a paste short."""

    def __init__(self, *, rows: int, **options: Any) -> None:
        super().__init__(widget=LongTextWidget({"rows": rows, "data-long-text": True}), **options)
        self.widget.needs_multipart_form = True
