"""One settings file for both modes. With no environment at all, it is embedded mode."""

import os
import sys
from datetime import timedelta
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

import django_stubs_ext
import environ
from csp.constants import NONE, SELF, UNSAFE_INLINE
from django.core.exceptions import ImproperlyConfigured

from . import datadir
from .core.configuration.mail_server import MailServer
from .core.limits import MAX_REQUEST_BYTES

django_stubs_ext.monkeypatch()
env = environ.Env()

PACKAGE_DIR = Path(__file__).resolve().parent
IS_CHECKOUT = (PACKAGE_DIR.parent / "manage.py").exists()
# Templates and the manual are inside the package in a wheel, and beside it in a checkout.
FILES_DIR = PACKAGE_DIR.parent if IS_CHECKOUT else PACKAGE_DIR
MANUAL_DIR = FILES_DIR / "docs"
DATA_DIR = datadir.locate()
os.environ.setdefault("NUMBA_CACHE_DIR", str(DATA_DIR / "numba"))
# A network this small is slower on many threads, and they would take cores from the sockets.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")

SECRET_KEY = env.str("BARPOINT_SECRET_KEY", "") or datadir.lazy_secret(DATA_DIR)
DEBUG = env.bool("BARPOINT_DEBUG", False)
REDIS_URL: str = env.str("REDIS_URL", "")

BOT_DELAY: float = env.float("BARPOINT_BOT_DELAY", 1.0)
SHOW_SECONDS: float = env.float("BARPOINT_SHOW_SECONDS", 1.8)

# Addresses and TLS.

PUBLIC_URL: str = env.str("BARPOINT_URL", "").rstrip("/")
ALLOWED_HOSTS = ["localhost", "127.0.0.1", "[::1]", *env.list("BARPOINT_HOSTS", default=[])]
CSRF_TRUSTED_ORIGINS = []
if PUBLIC_URL:
    _url = urlsplit(PUBLIC_URL)
    if _url.scheme not in ("http", "https") or not _url.hostname or _url.path:
        raise ImproperlyConfigured("BARPOINT_URL is a scheme and a host, like https://club.example.org.")
    ALLOWED_HOSTS.append(_url.hostname)
    CSRF_TRUSTED_ORIGINS.append(PUBLIC_URL)
if PUBLIC_URL.startswith("https://"):
    SECURE_SSL_REDIRECT = SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = True
    SECURE_REDIRECT_EXEMPT = [r"^healthz$"]
SECURE_CROSS_ORIGIN_OPENER_POLICY = None  # HttpsMiddleware sends it.
# Sent over HTTPS only, and for this host alone: a club's other sites are not ours to bind.
SECURE_HSTS_SECONDS = 365 * 24 * 3600
SILENCED_SYSTEM_CHECKS = ["security.W005", "security.W021"]

# Apps.

INSTALLED_APPS = [
    "django.contrib.admin",
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.humanize",
    "django.contrib.messages",
    "django.contrib.sessions",
    "django.contrib.staticfiles",
    "django.forms",
    "axes",
    "drf_spectacular",
    "drf_spectacular_sidecar",
    "rest_framework",
    "barpoint.core",
    "barpoint.core.configuration",
    "barpoint.core.submissions",
    "barpoint.runtime",
    "games",
    "bots",
    "tourney.clubs",
    "tourney",
    "tourney.notices",
    "tourney.outlook",
    "tourney.sharing",
    "tourney.leagues",
    "tourney.chat",
    "tourney.money",
    "tourney.series",
    "tourney.seasons",
    "barpoint.site",
]
if IS_CHECKOUT:  # The wheel has no tools.
    INSTALLED_APPS.append("tools")
MIDDLEWARE = [
    "django.middleware.security.SecurityMiddleware",
    "servestatic.middleware.ServeStaticMiddleware",
    "barpoint.runtime.gates.AdmissionMiddleware",
    "django.middleware.gzip.GZipMiddleware",
    "barpoint.core.middleware.ContentSecurityMiddleware",
    "barpoint.core.middleware.GuardMiddleware",
    "barpoint.core.configuration.middleware.HttpsMiddleware",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
    "tourney.clubs.search_engines.SearchEngineMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "barpoint.core.submissions.middleware.SubmissionMiddleware",
    "barpoint.core.middleware.RefusalMiddleware",
    "axes.middleware.AxesMiddleware",
    "barpoint.runtime.sqlite.full_disk.ReadWithoutStoringMiddleware",
    "barpoint.runtime.gates.GiveWayMiddleware",
]
CONTENT_SECURITY_POLICY = {
    "DIRECTIVES": {
        **{name: [SELF] for name in ("default-src", "script-src", "connect-src", "form-action")},
        **{name: [NONE] for name in ("object-src", "base-uri", "frame-ancestors")},
        "style-src": [SELF, UNSAFE_INLINE],
        "img-src": [SELF, "data:"],
    }
}
ROOT_URLCONF = "barpoint.urls"
ASGI_APPLICATION = "barpoint.asgi.application"
FORM_RENDERER = "barpoint.core.forms.Renderer"
TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "DIRS": [FILES_DIR / "templates"],
        "APP_DIRS": True,
        "OPTIONS": {
            "context_processors": [
                "django.template.context_processors.request",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
            ],
            "builtins": [
                "django.templatetags.static",
                "barpoint.core.templatetags.barpoint",
                "barpoint.runtime.tags",
            ],
        },
    }
]
STATIC_URL = "/static/"
STATICFILES_DIRS = [PACKAGE_DIR / "static", ("manual", MANUAL_DIR / "pictures")]
SERVESTATIC_USE_FINDERS = True
SERVESTATIC_MAX_AGE = 0  # File names carry no hash, so browsers revalidate and an upgrade shows at once.
TIME_ZONE = "UTC"
USE_I18N = False
DATA_UPLOAD_MAX_MEMORY_SIZE = MAX_REQUEST_BYTES
DATA_UPLOAD_MAX_NUMBER_FIELDS = 10_000

# Storage and messaging.

DATABASES: dict[str, dict[str, Any]] = {
    "default": environ.Env.db_url_config(env.str("DATABASE_URL"))
    if env.str("DATABASE_URL", "")
    else {"ENGINE": "django.db.backends.sqlite3", "NAME": str(DATA_DIR / "barpoint.sqlite3")}
}
_database = DATABASES["default"]
if "sqlite" in _database["ENGINE"]:
    _database["ENGINE"] = "barpoint.runtime.sqlite"
    _database["OPTIONS"] = {
        "transaction_mode": "IMMEDIATE",
        "timeout": 30,
        "init_command": "PRAGMA journal_mode=WAL; PRAGMA synchronous=FULL",
    }
else:
    _database["CONN_HEALTH_CHECKS"] = True
    _database.setdefault("OPTIONS", {}).setdefault("connect_timeout", 5)
    _database["OPTIONS"].setdefault("prepare_threshold", 2)  # Only `rows.prepared_cursor` is affected.
    # Celery closes a pool around each task, so only web processes have one.
    if sys.argv[1:2] == ["serve"]:
        # One for each thread that can use one. Three web processes and the workers fit in PostgreSQL's 100.
        # The short reconnect_timeout ends the pool's doubling back-off, which would prolong an outage.
        _database["OPTIONS"]["pool"] = {"min_size": 4, "max_size": 25, "timeout": 3, "reconnect_timeout": 1}
    else:
        _database["CONN_MAX_AGE"] = None
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"
CACHES = {
    "default": {
        "BACKEND": "django.core.cache.backends.locmem.LocMemCache",
        "OPTIONS": {"MAX_ENTRIES": 20_000},
    }
}
CHANNEL_LAYERS = {
    # The publish/subscribe layer has no shared capacity to run out of, and outlives a Redis restart.
    "default": {"BACKEND": "barpoint.runtime.redis_layer.RedisLayer", "CONFIG": {"hosts": [REDIS_URL]}}
    if REDIS_URL
    else {"BACKEND": "barpoint.runtime.layers.MemoryLayer"}
}
CELERY_BROKER_URL = REDIS_URL
# Tasks between reconnections. Without it, Celery opens a database connection for every task.
CELERY_DB_REUSE_MAX = 10_000
CELERY_TASK_IGNORE_RESULT = True
# A lost task is found again by the sweeper, so nothing waits on a broker that is down or tracks deliveries.
CELERY_TASK_PUBLISH_RETRY = False
CELERY_BROKER_TRANSPORT_OPTIONS = {
    "max_retries": 0,
    "socket_connect_timeout": 1,
    "socket_timeout": 2,  # Without it, a frozen Redis would hang a commit's dispatch for ever.
    "ack_emulation": False,
}
CELERY_BROKER_CONNECTION_MAX_RETRIES = None
CELERY_WORKER_PREFETCH_MULTIPLIER = 1
CELERY_WORKER_CANCEL_LONG_RUNNING_TASKS_ON_CONNECTION_LOSS = True

# Accounts.

AUTH_USER_MODEL = "core.User"
AUTHENTICATION_BACKENDS = ["axes.backends.AxesStandaloneBackend", "django.contrib.auth.backends.ModelBackend"]
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": f"django.contrib.auth.password_validation.{name}Validator"}
    for name in ("MinimumLength", "CommonPassword", "NumericPassword")
]
LOGIN_URL = "login"
LOGIN_REDIRECT_URL = LOGOUT_REDIRECT_URL = "home"
# By name and address together: a club shares one address, and a stranger must not lock a player out.
AXES_LOCKOUT_PARAMETERS = [["username", "ip_address"]]
AXES_USERNAME_CALLABLE = "barpoint.core.accounts.lockout.username"
AXES_LOCKOUT_CALLABLE = "barpoint.core.accounts.lockout.response"
AXES_FAILURE_LIMIT = 5
AXES_COOLOFF_TIME = timedelta(minutes=15)
AXES_RESET_COOL_OFF_ON_FAILURE_DURING_LOCKOUT = False
AXES_RESET_ON_SUCCESS = True
AXES_DISABLE_ACCESS_LOG = True
AXES_VERBOSE = False
AXES_SENSITIVE_PARAMETERS = ["username"]  # It may be a password in the wrong box.

# Mail and notices.

# These two and PUBLIC_URL override the Site page. Read them through `configuration.current.current_site`.
MAIL_SERVER = MailServer.from_url(env.str("EMAIL_URL")) if env.str("EMAIL_URL", "") else None
MAIL_FROM: str = env.str("BARPOINT_MAIL_FROM", "")
EMAIL_BACKEND = "barpoint.core.configuration.mail.Backend"
# Names, addresses and networks that webhooks and Web Push may reach, though they are not public HTTPS.
ALLOWED_RECEIVERS: list[str] = [entry.strip() for entry in env.list("BARPOINT_ALLOWED_RECEIVERS", default=[])]

# API.

REST_FRAMEWORK = {
    "DEFAULT_AUTHENTICATION_CLASSES": [
        "barpoint.core.api.TokenAuthentication",
        "rest_framework.authentication.SessionAuthentication",
    ],
    "DEFAULT_PERMISSION_CLASSES": ["rest_framework.permissions.IsAuthenticatedOrReadOnly"],
    "DEFAULT_RENDERER_CLASSES": ["rest_framework.renderers.JSONRenderer"],
    "DEFAULT_THROTTLE_CLASSES": ["barpoint.core.api.Throttle", "barpoint.core.api_input.OnlyWhatIsDeclared"],
    "DEFAULT_CONTENT_NEGOTIATION_CLASS": "barpoint.core.api_input.Negotiation",
    "DEFAULT_SCHEMA_CLASS": "barpoint.core.api_schema.Schema",
    "EXCEPTION_HANDLER": "barpoint.core.refusals.api_response",
    "TEST_REQUEST_DEFAULT_FORMAT": "json",
}
SPECTACULAR_SETTINGS = {
    "TITLE": "Barpoint",
    "DESCRIPTION": 'Events and live backgammon. A refusal is a 4xx with `{"code": …, "detail": …}`.',
    "VERSION": "1",
    "SCHEMA_PATH_PREFIX": "/api/v1",
    "SERVE_INCLUDE_SCHEMA": False,
    "COMPONENT_SPLIT_REQUEST": True,
    # Choices are listed in place, so that two fields of one name need no shared enum.
    "POSTPROCESSING_HOOKS": [],
    "SWAGGER_UI_DIST": "SIDECAR",
    "SWAGGER_UI_FAVICON_HREF": "SIDECAR",
}

LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {"plain": {"format": "%(asctime)s %(levelname)s %(name)s: %(message)s"}},
    "handlers": {"console": {"class": "logging.StreamHandler", "formatter": "plain"}},
    "root": {"handlers": ["console"], "level": env.str("BARPOINT_LOG_LEVEL", "INFO")},
    "loggers": {
        "django": {"handlers": [], "level": "WARNING"},
        "django.request": {"level": "ERROR"},
        "axes": {"level": "WARNING"},
        "celery.app.trace": {"level": "WARNING"},
        "celery.worker.strategy": {"level": "WARNING"},
        "psycopg.pool": {"level": "ERROR"},
        "uvicorn": {"level": "WARNING"},
    },
}
