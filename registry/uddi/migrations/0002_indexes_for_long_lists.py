from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("accounts", "0004_indexes_for_long_lists"),
        ("services", "0002_indexes_for_long_lists"),
        ("specifications", "0001_initial"),
        ("standards", "0001_initial"),
        ("uddi", "0001_initial"),
    ]

    operations = [
        migrations.AlterField(
            model_name="category",
            name="folded",
            field=models.TextField(),
        ),
        migrations.AddIndex(
            model_name="category",
            index=models.Index(fields=["folded", "entry"], name="category_by_name"),
        ),
        migrations.AddIndex(
            model_name="entry",
            index=models.Index(fields=["parent", "service"], name="entry_of_service"),
        ),
    ]
