from django.db import migrations


class Migration(migrations.Migration):
    dependencies = [("channels_app", "0001_initial")]

    operations = [migrations.RenameModel("Errand", "ChatJob")]
