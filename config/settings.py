"""Settings. Everything an operator may change comes from the environment: see docs/operator/configuration.md."""

import json
from decimal import Decimal
from pathlib import Path
from urllib.parse import urlsplit

import django_stubs_ext
import environ
from django.core.exceptions import ImproperlyConfigured

from config.keys import stored_key
from dashboard.theme import UNFOLD as UNFOLD

django_stubs_ext.monkeypatch()
env = environ.Env()

BASE_DIR = Path(__file__).resolve().parent.parent
DATA_DIR = Path(env.str("BALCAO_DATA_DIR", "~/.local/share/balcao")).expanduser().resolve()
DATA_DIR.mkdir(mode=0o700, parents=True, exist_ok=True)

DEBUG = False
SECRET_KEY = env.str("SECRET_KEY", "") or stored_key(DATA_DIR / "secret.key", size=48)
ENCRYPTION_KEYS = env.list("ENCRYPTION_KEYS", default=[]) or [stored_key(DATA_DIR / "encryption.key")]

LISTEN_ADDRESS = env.str("LISTEN_ADDRESS", "127.0.0.1")
# The address of the proxy whose X-Forwarded-For names the visitor.
TRUSTED_PROXY = env.str("TRUSTED_PROXY", "")
PORT = env.int("PORT", 8000)
PUBLIC_BASE_URL = (env.str("PUBLIC_BASE_URL", "") or f"http://127.0.0.1:{PORT}").rstrip("/")
ALLOWED_HOSTS = [urlsplit(PUBLIC_BASE_URL).hostname, "127.0.0.1", "localhost"]
CSRF_TRUSTED_ORIGINS = [PUBLIC_BASE_URL]
IS_HTTPS = PUBLIC_BASE_URL.startswith("https://")
SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = SECURE_SSL_REDIRECT = IS_HTTPS
SECURE_HSTS_SECONDS = 365 * 86_400 if IS_HTTPS else 0
SECURE_HSTS_INCLUDE_SUBDOMAINS = SECURE_HSTS_PRELOAD = IS_HTTPS
CONTENT_SECURITY_POLICY = {
    "DIRECTIVES": {
        "default-src": ["'self'"],
        "script-src": ["'self'", "'unsafe-eval'"],  # Unfold's Alpine.js evaluates its attributes
        "style-src": ["'self'", "'unsafe-inline'"],
        "img-src": ["'self'", "data:"],
        "font-src": ["'self'", "data:"],
        "base-uri": ["'none'"],
        "object-src": ["'none'"],
        "frame-ancestors": ["'none'"],
    }
}
METRICS_TOKEN = env.str("METRICS_TOKEN", "")
PRIVATE_HOSTS_ALLOWED = [host.strip().lower() for host in env.list("PRIVATE_HOSTS_ALLOWED", default=[])]
DATA_UPLOAD_MAX_MEMORY_SIZE = 1024 * 1024
# Only for sending a message, which may carry a file in base64.
MESSAGE_BODY_MAX_SIZE = 24 * 1024 * 1024
# Never served as a folder: files leave only through views that check the clinic.
MEDIA_ROOT = DATA_DIR / "files"
if S3_BUCKET := env.str("S3_BUCKET", ""):
    STORAGES = {
        "default": {
            "BACKEND": "storages.backends.s3.S3Storage",
            "OPTIONS": {"bucket_name": S3_BUCKET, "endpoint_url": env.str("S3_ENDPOINT_URL", "") or None},
        },
        "staticfiles": {"BACKEND": "django.contrib.staticfiles.storage.StaticFilesStorage"},
    }

DEFAULT_MODEL = "gpt-5.4-mini"
DEFAULT_TRANSCRIPTION_MODEL = "gpt-transcribe"
OPENAI_API_KEY = env.str("OPENAI_API_KEY", "")
OPENAI_BASE_URL = env.str("OPENAI_BASE_URL", "")
OPENAI_MODEL = env.str("OPENAI_MODEL", "") or DEFAULT_MODEL
OPENAI_TRANSCRIPTION_MODEL = env.str("OPENAI_TRANSCRIPTION_MODEL", "") or DEFAULT_TRANSCRIPTION_MODEL
VAPI_MODEL = env.str("VAPI_MODEL", "") or DEFAULT_MODEL
# US dollars for a million input, cached and output tokens.
OPENAI_PRICES = [Decimal(price) for price in env.list("OPENAI_PRICES", default=[])]
OPENAI_FALLBACK_MODEL = env.str("OPENAI_FALLBACK_MODEL", "")
OPENAI_FALLBACK_BASE_URL = env.str("OPENAI_FALLBACK_BASE_URL", "")
OPENAI_FALLBACK_API_KEY = env.str("OPENAI_FALLBACK_API_KEY", "")
OPENAI_FALLBACK_PRICES = [Decimal(price) for price in env.list("OPENAI_FALLBACK_PRICES", default=[])]
if {len(OPENAI_PRICES), len(OPENAI_FALLBACK_PRICES)} - {0, 3}:
    raise ImproperlyConfigured("OPENAI_PRICES and OPENAI_FALLBACK_PRICES are three numbers: input, cached and output.")
if (OPENAI_FALLBACK_BASE_URL or OPENAI_FALLBACK_API_KEY) and not OPENAI_FALLBACK_MODEL:
    raise ImproperlyConfigured("A fallback address or key needs OPENAI_FALLBACK_MODEL.")
OPENAI_TEMPERATURE = env.float("OPENAI_TEMPERATURE", None)
OPENAI_REASONING_EFFORT = env.str("OPENAI_REASONING_EFFORT", "")

GOOGLE_CLIENT_ID = env.str("GOOGLE_CLIENT_ID", "")
GOOGLE_CLIENT_SECRET = env.str("GOOGLE_CLIENT_SECRET", "")
GOOGLE_BASE_URL = env.str("GOOGLE_BASE_URL", "").rstrip("/")
FEEGOW_BASE_URL = env.str("FEEGOW_BASE_URL", "https://api.feegow.com/v1/api").rstrip("/")
EMAIL_IS_SET_UP = bool(env.str("EMAIL_URL", ""))
if EMAIL_IS_SET_UP:
    vars().update(env.email("EMAIL_URL"))
DEFAULT_FROM_EMAIL = env.str("EMAIL_FROM", f"balcao@{urlsplit(PUBLIC_BASE_URL).hostname}")
EMAIL_TIMEOUT = 15

INSTALLED_APPS = [
    "config",
    "operations",
    "dashboard",
    "privacy",
    "agents",
    "scheduling",
    "channels_app",
    "tenants",
    "unfold.apps.BasicAppConfig",
    "dashboard.admin_app.AdminConfig",
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.sessions",
    "django.contrib.humanize",
    "django.contrib.messages",
    "django.contrib.staticfiles",
    "django.forms",
    "django_celery_beat",
    "rest_framework",
    "drf_spectacular",
    "drf_spectacular_sidecar",
]

MIDDLEWARE = [
    "common.logs.trace_middleware",
    "django.middleware.security.SecurityMiddleware",
    "csp.middleware.CSPMiddleware",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.locale.LocaleMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "tenants.middleware.AdminClinicMiddleware",
]

ROOT_URLCONF = "config.urls"
WSGI_APPLICATION = "config.wsgi.application"

FORM_RENDERER = "django.forms.renderers.TemplatesSetting"  # so that templates/ can replace a widget's HTML
TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "DIRS": [BASE_DIR / "templates"],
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

if env.str("DATABASE_URL", ""):
    from common.postgresql import Connection, Cursor

    DATABASES = {"default": {**env.db("DATABASE_URL"), "CONN_HEALTH_CHECKS": True}}
    DATABASES["default"]["OPTIONS"] = {
        "pool": {"min_size": 1, "max_size": env.int("DATABASE_POOL_SIZE", 10), "connection_class": Connection},
        # Prepared statements halve PostgreSQL's work for a message.
        "server_side_binding": True,
        "prepare_threshold": 3,
        "cursor_factory": Cursor,
        "keepalives_idle": 60,
        # Compiling a page's query, or starting more processes for it, takes longer than running it.
        # The memory keeps a sort of every patient off the disk.
        "options": "-c jit=off -c max_parallel_workers_per_gather=0 -c work_mem=16MB",
        **DATABASES["default"].get("OPTIONS", {}),
    }
else:
    DATABASES = {
        "default": {
            "ENGINE": "django.db.backends.sqlite3",
            "NAME": DATA_DIR / "balcao.sqlite3",
            "CONN_MAX_AGE": None,
            "OPTIONS": {
                "transaction_mode": "IMMEDIATE",
                "timeout": 30,
                "init_command": "PRAGMA journal_mode=WAL",
                "cached_statements": 512,
            },
        }
    }
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"

AUTH_USER_MODEL = "tenants.User"
AUTHENTICATION_BACKENDS = ["tenants.accounts.roles.RoleBackend"]
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": f"django.contrib.auth.password_validation.{name}Validator"}
    for name in ("UserAttributeSimilarity", "MinimumLength", "CommonPassword", "NumericPassword")
]
PASSWORD_RESET_TIMEOUT = 3600
LOGIN_URL = "admin:login"
LOGIN_REDIRECT_URL = "admin:index"

LANGUAGE_CODE = "en"
LANGUAGES = [("pt-br", "Português"), ("en", "English")]
LOCALE_PATHS = [BASE_DIR / "config" / "locale"]
FORMAT_MODULE_PATH = "dashboard.formats"
TIME_ZONE = "UTC"

STATIC_URL = "/static/"
WHITENOISE_USE_FINDERS = True

REST_FRAMEWORK = {
    "DEFAULT_AUTHENTICATION_CLASSES": [],
    "DEFAULT_PARSER_CLASSES": ["common.json_input.BoundedJSONParser"],
    "DEFAULT_RENDERER_CLASSES": ["rest_framework.renderers.JSONRenderer"],
    "DEFAULT_SCHEMA_CLASS": "tenants.api.schema.Schema",
    "EXCEPTION_HANDLER": "common.api_errors.error_response",
}
SPECTACULAR_SETTINGS = {
    "TITLE": "Balcao API",  # client generators name their package after it, and pip takes no "ã"
    "DESCRIPTION": (
        "Send a clinic's key as `Authorization: Bearer <key>`, or under /v1/operator an operator's. Times are ISO 8601."
    ),
    "VERSION": "1",
    "OAS_VERSION": "3.1.0",
    "ENUM_NAME_OVERRIDES": {
        "SourceEnum": "scheduling.models.Source",
        "StateEnum": "channels_app.models.ConnectionState",
        "BroadcastStateEnum": "scheduling.models.Broadcast.State",
    },
    "SERVE_INCLUDE_SCHEMA": False,
    "SCHEMA_PATH_PREFIX": "/v1",
    "COMPONENT_SPLIT_REQUEST": True,
    "SWAGGER_UI_DIST": "SIDECAR",
    "SWAGGER_UI_FAVICON_HREF": "SIDECAR",
    "SWAGGER_UI_SETTINGS": {"validatorUrl": None},
}

REDIS_URL = env.str("REDIS_URL", "")
# A turn's thread mostly waits for the model, and holds no database connection meanwhile.
WORKER_THREADS = env.int("WORKER_THREADS", 256 if REDIS_URL else 64)
# A worker's transactions are short, and each connection takes 10 MB at the server. A page or an export may be long.
WORKER_POOL_SIZE = env.int("DATABASE_POOL_SIZE", 6)
CLINIC_THREADS = env.int("CLINIC_THREADS", 8 if REDIS_URL else 32)
# A clinic with no backlog may take this many, so that a roomful of patients who write at once are answered together.
CLINIC_BURST_THREADS = env.int("CLINIC_THREADS", 32)
MEDIA_THREADS = env.int("MEDIA_THREADS", 8 if REDIS_URL else 4)
WEB_THREADS = env.int("WEB_THREADS", 16)
# Lower apps may not import `agents` or `scheduling`, so they reach these by dotted name.
TURN_TASK = "agents.tasks.take_turn"
RESUME_TASK = "agents.tasks.answer_after_suspension"
PAUSE_AFTER = "agents.engine.pauses.pause_after"
WORKING_DAYS = "scheduling.availability.closures.days_not_closed"
MEDIA_TASK = "agents.tasks.read_file"
QUIET_HOURS_CHECK = "channels_app.instances.configuration.check_windows_open"
CLINIC_CHANGED = "scheduling.catalog.clinic_changes.follow_change"
DEATH_HOLD = "scheduling.patients.deaths.hold_notices"
DOWNTIME_CHECK = "channels_app.inbound.backlog.note_downtime"
NOTICE_FAILED = "scheduling.notices.call_list.report_failure"
PAYMENT_CLAIM = "agents.receptionist.payment_claims.claims_to_have_paid"
SPARE_CHECK = "scheduling.notices.leaving.why_not_to_send"
SPARE_FAILED = "scheduling.broadcasts.feeding.look_after_failure"
FUTURE_VISITS_LIMIT = "agents.assistant.most_future_visits"
BOOKING_CODE = "scheduling.web.proofs.take_code"
RAMP_RESERVE = "scheduling.notices.warm_up.first_contacts_still_due_today"

if REDIS_URL:
    CACHES = {
        "default": {
            "BACKEND": "django.core.cache.backends.redis.RedisCache",
            "LOCATION": REDIS_URL,
            # JSON and not pickle, which would let whoever can write to Redis run code here.
            "OPTIONS": {"socket_connect_timeout": 1, "socket_timeout": 1, "serializer": json},
        }
    }

CELERY_BROKER_URL = REDIS_URL or "memory://localhost/"
# No wake-up needs delivering again, so Redis is spared the bookkeeping for that.
CELERY_BROKER_TRANSPORT_OPTIONS = (
    {"socket_connect_timeout": 2, "ack_emulation": False} if REDIS_URL else {"polling_interval": 0.01}
)
CELERY_BROKER_CONNECTION_MAX_RETRIES = None
CELERY_IMPORTS = ["scheduling.calendars.tasks", "scheduling.syncing.tasks"]
# Files have their own queue and threads, so that a slow transcription never holds up a reply.
MEDIA_QUEUE = "media"
CELERY_TASK_ROUTES = {MEDIA_TASK: {"queue": MEDIA_QUEUE}}
# Celery closes the database after each task, which suits a pool. SQLite would read its whole schema again each time.
CELERY_DB_REUSE_MAX = None if env.str("DATABASE_URL", "") else 10_000
CELERY_TASK_IGNORE_RESULT = True
CELERY_WORKER_HIJACK_ROOT_LOGGER = False
CELERY_WORKER_REDIRECT_STDOUTS = False
CELERY_WORKER_ENABLE_REMOTE_CONTROL = False
CELERY_WORKER_TIMER_PRECISION = 0.02
CELERY_BEAT_SCHEDULER = "django_celery_beat.schedulers:DatabaseScheduler"
CELERY_BEAT_SCHEDULE = {
    task: {"task": task, "schedule": seconds, "options": {"expire_seconds": 60}}
    for task, seconds in {
        "agents.tasks.sweep_turns": 5,
        "agents.tasks.sweep_files": 10,
        "agents.tasks.sweep_handoffs": 60,
        "channels_app.tasks.sweep_outbox": 5,
        "scheduling.tasks.sweep_reminders": 5,
        "scheduling.tasks.sweep_deadlines": 15,
        "scheduling.tasks.sweep_stuck_notices": 60,
        "scheduling.tasks.tidy_up": 3600,
        "tenants.tasks.sweep_deliveries": 5,
        "scheduling.calendars.tasks.sweep_calendars": 10,
        "scheduling.syncing.tasks.sweep_agendas": 10,
        "channels_app.tasks.sweep_escalations": 30,
        "channels_app.tasks.sweep_numbers": 5,
        "tenants.tasks.heartbeat": 10,
        "tenants.tasks.tidy_up": 3600,
        "agents.tasks.sweep_calls": 30,
        "agents.tasks.sweep_outages": 60,
        "agents.tasks.count_usage": 60,
        "agents.tasks.tidy_up": 3600,
        "privacy.tasks.sweep_retention": 3600,
        "dashboard.tasks.sweep_totals": 300,
        "dashboard.tasks.sweep_days": 3600,
    }.items()
}

LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {"discreet": {"()": "common.logs.DiscreetFormatter"}},
    "handlers": {"console": {"class": "logging.StreamHandler", "formatter": "discreet"}},
    "root": {"handlers": ["console"], "level": "WARNING"},
    "loggers": {
        "balcao": {"level": env.str("LOG_LEVEL", "INFO").upper()},
        "django": {"handlers": [], "level": "WARNING"},
        "waitress.queue": {"level": "ERROR"},
    },
}
