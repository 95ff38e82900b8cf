from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("reviews", "0001_initial")]

    operations = [
        # An application that is already open must not pass for a routine one.
        migrations.AddField(
            model_name="review",
            name="concerns",
            field=models.TextField(blank=True, default="see the evidence"),
            preserve_default=False,
        ),
    ]
