from django.db import migrations

from scheduling import overlap_guard


class Migration(migrations.Migration):
    dependencies = [("scheduling", "0001_initial")]

    operations = [migrations.RunPython(overlap_guard.install, migrations.RunPython.noop)]
