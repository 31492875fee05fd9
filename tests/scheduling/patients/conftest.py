import pytest

from tests.dashboard.staff import Staff


@pytest.fixture
def owner(aurora):
    return Staff(aurora.owner)


@pytest.fixture
def fields(api):
    """A field of each kind, by kind, as its id stands in `custom_fields`."""
    names = {"text": "Profissão", "number": "Peso", "date": "Último exame", "yes_no": "Fumante", "choice": "Origem"}
    bodies = [{"name": name, "kind": kind} for kind, name in names.items()]
    bodies[-1]["options"] = ["Google", "Indicação"]
    return {body["kind"]: str(api.post("patient-fields", body).json()["id"]) for body in bodies}
