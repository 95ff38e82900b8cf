from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = []

    operations = [
        migrations.CreateModel(
            name="Presence",
            fields=[
                ("name", models.CharField(max_length=300, primary_key=True, serialize=False)),
                (
                    "role",
                    models.CharField(
                        choices=[
                            ("web", "Web server"),
                            ("worker", "Worker"),
                            ("beat", "Beat"),
                            ("embedded", "Web server, worker and beat"),
                        ],
                        max_length=10,
                    ),
                ),
                ("version", models.CharField(max_length=50)),
                ("started_at", models.DateTimeField()),
                ("seen_at", models.DateTimeField()),
                ("worked_at", models.DateTimeField(null=True)),
                ("tasks", models.PositiveIntegerField(default=0)),
                ("complaint", models.TextField(blank=True)),
                ("metrics", models.TextField()),
            ],
            options={
                "ordering": ["role", "name"],
            },
        ),
    ]
