from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("tenants", "0001_initial"),
    ]

    operations = [
        migrations.AddField(
            model_name="clinic",
            name="notices_held_since",
            field=models.DateTimeField(editable=False, null=True),
        ),
        migrations.AddField(
            model_name="clinic",
            name="restored_at",
            field=models.DateTimeField(editable=False, null=True),
        ),
        migrations.AlterField(
            model_name="attentionitem",
            name="kind",
            field=models.CharField(
                choices=[
                    ("crisis", "May be in crisis"),
                    ("emergency", "May have a medical emergency"),
                    ("handoff", "Asked for a person"),
                    ("waiting", "Wrote while the assistant was silent"),
                    ("no_responder", "Wrote to a number with no assistant"),
                    ("assistant_failed", "The assistant could not answer"),
                    ("loop_guard", "The assistant stopped after too many replies"),
                    ("auto_reply", "Sent what looks like an automatic reply"),
                    ("stale", "A message arrived too late for the assistant"),
                    ("attachment", "Sent something for staff to open"),
                    ("pairing", "Waiting for approval"),
                    ("send_failed", "A message was not delivered"),
                    ("confirmation_undelivered", "A confirmation was not delivered"),
                    ("call_patient", "Call the patient: the reminder could not go"),
                    ("needs_new_time", "Call the patient: the visit needs a new time"),
                    ("texted_cancel", "Call about the visit: texting CANCEL only stopped our messages"),
                    ("running_late", "Is running late"),
                    ("squeeze_in", "Asked to be fitted in"),
                    ("wrong_number", "The phone on file belongs to someone else"),
                    ("check_deposit", "May have sent the deposit's receipt"),
                    ("check_agenda", "Check this change in the other system's agenda"),
                    ("alert_failed", "A booking alert could not be sent"),
                    ("message_left", "Left a message by phone"),
                    ("urgent_call", "Phoned with something urgent"),
                    ("missed_call", "Call back: their call was missed or dropped"),
                    ("unreadable_call", "Vapi sent something that could not be read"),
                    ("budget_low", "Most of this month's budget for the AI model is spent"),
                    ("budget_spent", "The budget is spent, so the guided menu answers"),
                    ("no_number", "Reminders need a WhatsApp or SMS number"),
                    ("google_moved", "Moved in Google Calendar"),
                    ("google_deleted", "Deleted in Google Calendar"),
                    ("google_revoked", "Google Calendar is disconnected: connect it again"),
                    ("google_failing", "Google Calendar is out of step"),
                    ("webhook_failed", "Another system is not receiving its events"),
                    ("disconnected", "A number is disconnected"),
                    ("transfer_failed", "The conversation could not be transferred to the team"),
                    ("new_number", "Moved to another WhatsApp number"),
                    ("restored", "Check this: a backup was restored"),
                ],
                max_length=32,
                verbose_name="reason",
            ),
        ),
    ]
