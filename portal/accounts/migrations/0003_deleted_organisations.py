from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("accounts", "0002_append_only"),
    ]

    operations = [
        migrations.AddField(
            model_name="organisation",
            name="deleted_at",
            field=models.DateTimeField(null=True),
        ),
    ]
