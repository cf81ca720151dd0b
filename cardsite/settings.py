"""The one settings module, fed by the environment. docs/commands.md lists the variables."""

import os
import zoneinfo
from pathlib import Path

import django_stubs_ext
import environ
from django.core.exceptions import ImproperlyConfigured
from django.utils.functional import lazy

from cards import home

django_stubs_ext.monkeypatch()  # Lets annotations such as ModelAdmin[Card] run.


class _Environment(environ.Env):
    def str(self, var: str, default: str = "") -> str:  # type: ignore[override]
        """Returns the value as it is. django-environ would take one that starts with $ for another variable's name."""
        return os.environ.get(var, default)


env: environ.Env = _Environment()  # type: ignore[no-untyped-call]


def _path(name: str) -> Path | None:
    value = env.str(name, "")
    return Path(value).expanduser().resolve() if value else None


def _switch(name: str) -> bool:
    value = env.str(name, "").lower()
    if value not in ("", "0", "false", "no", "off", "1", "true", "yes", "on"):
        raise ImproperlyConfigured(f"{name} must be 1 or 0, got {value!r}")
    return value in ("1", "true", "yes", "on")


_PACKAGE = Path(__file__).resolve().parent
_INSTALLED = (_PACKAGE / "fixtures").is_dir()
_LOOPBACK = ["localhost", "127.0.0.1", "[::1]"]

CARDSITE_FIXTURES = (_PACKAGE if _INSTALLED else _PACKAGE.parent) / "fixtures"
CARDSITE_HOME = _path("CARDSITE_HOME") or (home.nearest_home(Path.cwd()) if _INSTALLED else _PACKAGE.parent / home.NAME)
CARDSITE_ADMIN_PASSWORD = env.str("CARDSITE_ADMIN_PASSWORD", "")
CARDSITE_ASSETS_DIR = _path("CARDSITE_ASSETS_DIR")
CARDSITE_ALLOWED_HOSTS = env.str("CARDSITE_ALLOWED_HOSTS", "").replace(",", " ").split()
CARDSITE_API_ACCESS = env.str("CARDSITE_API_ACCESS", "") or ("key" if CARDSITE_ALLOWED_HOSTS else "public")
CARDSITE_HTTPS = _switch("CARDSITE_HTTPS")
for _host in CARDSITE_ALLOWED_HOSTS:
    if "/" in _host or ":" in _host.rpartition("]")[2]:
        raise ImproperlyConfigured(f"CARDSITE_ALLOWED_HOSTS takes names without a scheme or a port, got {_host!r}")
if CARDSITE_API_ACCESS not in ("public", "key"):
    raise ImproperlyConfigured(f"CARDSITE_API_ACCESS must be public or key, got {CARDSITE_API_ACCESS!r}")

DEBUG = _switch("CARDSITE_DEBUG")
# Lazy, so that a command which needs no site, such as `cards check`, leaves no folder behind.
SECRET_KEY = lazy(home.secret_key, str)(CARDSITE_HOME)
ALLOWED_HOSTS = [*CARDSITE_ALLOWED_HOSTS, *_LOOPBACK]

if CARDSITE_HTTPS:
    SECURE_PROXY_SSL_HEADER = ("HTTP_X_FORWARDED_PROTO", "https")
    SECURE_SSL_REDIRECT = SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = True
    SECURE_REDIRECT_EXEMPT = ["^healthz$"]
    SECURE_HSTS_SECONDS = 365 * 24 * 3600
    SECURE_HSTS_INCLUDE_SUBDOMAINS = SECURE_HSTS_PRELOAD = True
    CSRF_TRUSTED_ORIGINS = [
        f"https://*{host}" if host.startswith(".") else f"https://{host}" for host in CARDSITE_ALLOWED_HOSTS
    ]

_database = {"ENGINE": "django.db.backends.sqlite3", "NAME": CARDSITE_HOME / "cardsite.sqlite3"}
if _url := env.str("DATABASE_URL", ""):
    if not _url.startswith(("postgres://", "postgresql://", "sqlite://")):
        raise ImproperlyConfigured("DATABASE_URL must start with postgres:// or sqlite://")
    _database = environ.Env.db_url_config(_url)
DATABASES = {"default": {**_database, "CONN_MAX_AGE": None, "CONN_HEALTH_CHECKS": True}}
if _url.startswith("postgres"):
    try:
        import psycopg  # noqa: F401
    except ImportError as error:
        raise ImproperlyConfigured('PostgreSQL needs its driver: pip install ".[postgres]"') from error
else:
    # IMMEDIATE makes a second writer wait its turn, where it would otherwise fail halfway with "database is locked".
    DATABASES["default"]["OPTIONS"] = {
        "transaction_mode": "IMMEDIATE",
        "timeout": 60,
        "init_command": "PRAGMA journal_mode=WAL; PRAGMA cache_size=-65536",
    }
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"

INSTALLED_APPS = [
    "cardsite",
    "combat",
    "cards",
    "cardsite.apps.AdminConfig",
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.humanize",
    "django.contrib.sessions",
    "django.contrib.messages",
    "django.contrib.staticfiles",
    "axes",
    "django_filters",
    "django_htmx",
    "rest_framework",
    "drf_spectacular",
    "drf_spectacular_sidecar",
]
MIDDLEWARE = [
    "django.middleware.security.SecurityMiddleware",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "cardsite.middleware.refuse_nul",
    "cardsite.middleware.advise_for_pages",
    "cardsite.middleware.DatabaseAway",
    "cardsite.backups.pausing.wait_for_restore",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "cards.web.submissions.once_per_submission",
    "django.contrib.messages.middleware.MessageMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "django_htmx.middleware.HtmxMiddleware",
    "axes.middleware.AxesMiddleware",
]
TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "APP_DIRS": True,
        "OPTIONS": {
            "context_processors": [
                "django.template.context_processors.request",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
            ]
        },
    }
]
ROOT_URLCONF = "cardsite.urls"
WSGI_APPLICATION = "cardsite.wsgi.application"
TIME_ZONE = env.str("CARDSITE_TIME_ZONE", "") or "UTC"
try:
    zoneinfo.ZoneInfo(TIME_ZONE)
except (KeyError, ValueError, OSError) as error:
    raise ImproperlyConfigured(f"CARDSITE_TIME_ZONE must be a zone like Europe/Paris, got {TIME_ZONE!r}") from error
USE_I18N = False
DATA_UPLOAD_MAX_NUMBER_FIELDS = 20_000

STATIC_URL = "static/"
WHITENOISE_USE_FINDERS = True  # Serves each app's files where they lie, so there is no collectstatic step.

LOGIN_URL = "admin:login"
LOGIN_REDIRECT_URL = "admin:index"
AUTHENTICATION_BACKENDS = ["axes.backends.AxesStandaloneBackend", "django.contrib.auth.backends.ModelBackend"]
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": "django.contrib.auth.password_validation.MinimumLengthValidator"},
    {"NAME": "django.contrib.auth.password_validation.CommonPasswordValidator"},
]
AXES_FAILURE_LIMIT = 5
AXES_COOLOFF_TIME = 5 / 60  # Hours.
AXES_LOCKOUT_PARAMETERS = [["username", "ip_address"]]
AXES_CLIENT_IP_CALLABLE = "cardsite.views.client_address"
AXES_SENSITIVE_PARAMETERS: list[str] = []  # So that the log says who is locked out.
AXES_LOCKOUT_TEMPLATE = "locked_out.html"
AXES_RESET_ON_SUCCESS = AXES_DISABLE_ACCESS_LOG = True
AXES_RESET_COOL_OFF_ON_FAILURE_DURING_LOCKOUT = AXES_ENABLE_ADMIN = AXES_VERBOSE = False

REST_FRAMEWORK = {
    "DEFAULT_RENDERER_CLASSES": ["rest_framework.renderers.JSONRenderer"],
    "DEFAULT_AUTHENTICATION_CLASSES": ["rest_framework.authentication.SessionAuthentication"],
    "DEFAULT_PERMISSION_CLASSES": ["rest_framework.permissions.IsAdminUser"],
    "DEFAULT_SCHEMA_CLASS": "cards.api.openapi.ApiSchema",
    "URL_FORMAT_OVERRIDE": None,
}
SPECTACULAR_SETTINGS = {
    "TITLE": "Cardsite API",
    "DESCRIPTION": "Cards and releases for game builds, read-only, and playtest fights for signed-in staff.",
    "VERSION": "1",
    "OAS_VERSION": "3.1.0",
    "SCHEMA_PATH_PREFIX": "/api/v1",
    "SERVE_INCLUDE_SCHEMA": False,
    "POSTPROCESSING_HOOKS": [],  # Leaves enums inline: the default hook cannot read the cards' conditional schemas.
    "SWAGGER_UI_DIST": "SIDECAR",
    "SWAGGER_UI_FAVICON_HREF": "SIDECAR",
}

# With debug off Django only mails its errors, and this site sends no mail.
LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "handlers": {"stderr": {"class": "logging.StreamHandler"}},
    "loggers": {"django": {"handlers": ["stderr"], "level": "ERROR"}},
}
