import os

from django.core.wsgi import get_wsgi_application

from .serving.bodies import with_whole_bodies
from .serving.connections import share_connections

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "cardsite.settings")
application = with_whole_bodies(get_wsgi_application())
share_connections()
