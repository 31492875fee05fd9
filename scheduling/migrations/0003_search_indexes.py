from django.db import migrations

from scheduling import search_indexes


class Migration(migrations.Migration):
    dependencies = [("scheduling", "0002_overlap_guard")]

    operations = [migrations.RunPython(search_indexes.install, migrations.RunPython.noop)]
