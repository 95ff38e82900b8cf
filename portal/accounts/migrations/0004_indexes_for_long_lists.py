from django.db import migrations, models

from portal.storage.trigrams import trigram_index


class Migration(migrations.Migration):
    dependencies = [
        ("accounts", "0003_deleted_organisations"),
    ]

    operations = [
        migrations.AddIndex(
            model_name="auditentry",
            index=models.Index(fields=["organisation", "-id"], name="audit_by_organisation"),
        ),
        migrations.AddIndex(
            model_name="auditentry",
            index=models.Index(fields=["subject"], name="audit_by_subject"),
        ),
        migrations.AddIndex(
            model_name="mail",
            index=models.Index(fields=["-created_at", "id"], name="mail_by_date"),
        ),
        trigram_index(
            "audit_by_words", "accounts_auditentry", "upper(text)", "upper(actor)", "upper(action)"
        ),
    ]
