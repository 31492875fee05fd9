from django.utils.functional import Promise


class Refusal(Exception):
    """A service says no, in words fit for whoever asked. The API and the admin show it as it is."""

    code = "validation_failed"
    status = 400

    def __init__(self, message: str | Promise, *, field: str | None = None) -> None:
        super().__init__(message)
        self.field = field

    def __str__(self) -> str:
        return str(self.args[0])

    @property
    def is_an_outage(self) -> bool:
        """Whether another service is failing, so that any other request would fail too."""
        return self.status >= 500


class Conflict(Refusal):
    code = "conflict"
    status = 409
