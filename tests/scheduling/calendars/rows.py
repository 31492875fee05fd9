from scheduling.models import GoogleAccount, LinkedCalendar, MirroredEvent, ProfessionalCalendars


def calendar_rows(doctor, appointment, name, secret):
    """A row for each of the calendars' admin pages."""
    tokens = {"refresh_token": secret, "access_token": secret}
    LinkedCalendar.objects.create(professional=doctor, google_id=name, name=name, gets_appointments=True)
    return [
        GoogleAccount.objects.update_or_create(defaults={"state": "connected", "email": name, **tokens})[0],
        ProfessionalCalendars.objects.get(pk=doctor.pk),
        MirroredEvent.objects.create(
            appointment=appointment, calendar_id=name, starts_at=appointment.starts_at, change="deleted"
        ),
    ]
