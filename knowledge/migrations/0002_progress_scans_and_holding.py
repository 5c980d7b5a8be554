from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("knowledge", "0001_initial")]

    operations = [
        migrations.AlterField(
            model_name="document",
            name="status",
            field=models.CharField(
                choices=[
                    ("queued", "Queued"),
                    ("processing", "Processing"),
                    ("held", "On hold"),
                    ("ready", "Ready"),
                    ("failed", "Failed"),
                ],
                default="queued",
                max_length=20,
            ),
        ),
        migrations.AddField("document", "stage", models.CharField(blank=True, max_length=20)),
        migrations.AddField("document", "steps_done", models.PositiveIntegerField(default=0)),
        migrations.AddField("document", "steps_total", models.PositiveIntegerField(default=0)),
        migrations.AddField("document", "worked_at", models.DateTimeField(blank=True, null=True)),
        migrations.AddField("document", "from_scan", models.BooleanField(default=False)),
        migrations.AddField("document", "unread_pages", models.JSONField(blank=True, default=list)),
        migrations.AddField("document", "lacked_tesseract", models.BooleanField(default=False)),
        migrations.AddField(
            "document", "personal_data", models.JSONField(blank=True, default=dict)
        ),
        migrations.AddField(
            "document", "confirmed_at", models.DateTimeField(blank=True, null=True)
        ),
        migrations.AddField(
            "document", "confirmed_by", models.CharField(blank=True, max_length=150)
        ),
    ]
