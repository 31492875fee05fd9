from django.core import signing
from django.http import Http404, HttpRequest
from django.http.response import HttpResponseBase
from django.views.decorators.http import require_safe

from channels_app.media.responses import media_response
from channels_app.models import Media
from channels_app.providers.files import LINK_LIFETIME, LINK_SALT
from tenants.scope import all_clinics, clinic_scope


@require_safe
def outgoing_file(request: HttpRequest, token: str, name: str) -> HttpResponseBase:
    """Where a provider that takes no upload fetches a file that we are sending."""
    try:
        with all_clinics():
            pk = signing.loads(token, salt=LINK_SALT, max_age=LINK_LIFETIME)
            media = Media.objects.select_related("clinic", "message").get(pk=pk, message__deleted_at=None)
    except (signing.BadSignature, Media.DoesNotExist) as error:
        raise Http404 from error
    with clinic_scope(media.clinic):
        return media_response(media)
