import io

import pytest
from django.core.management import CommandError, call_command

from tests.dashboard.staff import Staff
from tests.scheduling.imports.desk import ImportDesk
from tests.world import make_clinic


@pytest.fixture
def desk(aurora, clock):
    return ImportDesk(Staff(aurora.owner), clock)


@pytest.fixture
def command(aurora, tmp_path):
    def run(content, *options, clinic=aurora.clinic):
        (tmp_path / "file").write_bytes(content.encode() if isinstance(content, str) else content)
        out = io.StringIO()
        try:
            call_command("import_patients", tmp_path / "file", "--clinic", clinic.pk, *options, stdout=out, stderr=out)
        except CommandError as error:
            out.write(str(error))
        return out.getvalue()

    return run


@pytest.fixture
def maple():
    return make_clinic("Maple", timezone="America/New_York", language="en").clinic
