from tests.channels_app.providers.conftest import line as line
from tests.channels_app.providers.conftest import open_line as open_line
from tests.channels_app.providers.conftest import owner as owner
