"""Every setting comes from the environment; docs/settings.md describes each variable."""

import os
import sys
from datetime import timedelta
from pathlib import Path
from typing import Literal
from urllib.parse import urlsplit

from platformdirs import user_data_path

from centralita import environment as env

_PACKAGE = Path(__file__).resolve().parent
_IN_CHECKOUT = (_PACKAGE.parent / "manage.py").exists()
# A wheel carries the templates, static files and translations inside this package.
_ASSETS = _PACKAGE.parent if _IN_CHECKOUT else _PACKAGE

DATA_DIR = env.private_folder(
    "CENTRALITA_DATA", _ASSETS / "data" if _IN_CHECKOUT else user_data_path("centralita")
)
PUBLIC_URL = env.https_origin("CENTRALITA_PUBLIC_URL")

# The language model

ENGINE = env.choice("CENTRALITA_ENGINE", ["auto", "vllm", "transformers", "openai"])
ENGINE_URL = env.text("CENTRALITA_ENGINE_URL")
ENGINE_API_KEY = env.text("CENTRALITA_ENGINE_API_KEY")
VLLM_ARGS = env.json_object("CENTRALITA_VLLM_ARGS")
MODEL = env.text("CENTRALITA_MODEL")
TOKENIZER = env.text("CENTRALITA_TOKENIZER")
DEFAULT_GPU_MODEL = "Qwen/Qwen3-8B-AWQ"
DEFAULT_CPU_MODEL = "Qwen/Qwen3-1.7B"
FALLBACK_MODEL = env.text("CENTRALITA_FALLBACK_MODEL", "HuggingFaceTB/SmolLM2-360M-Instruct")
CONTEXT_TOKENS = env.integer("CENTRALITA_CONTEXT_TOKENS", 4096, minimum=2048)
SPECULATIVE: Literal["off", "ngram"] = env.choice("CENTRALITA_SPECULATIVE", ["off", "ngram"])
ENGINES_FILE = env.text("CENTRALITA_ENGINES_FILE")
WORK_AHEAD = env.choice("CENTRALITA_WORK_AHEAD", ["on", "off"]) == "on"
ANSWER_TOKENS = env.integer("CENTRALITA_ANSWER_TOKENS", 300, minimum=16)

# Deadlines of a turn. None means the default, which follows an in-process engine's speed.

HOLDING_AFTER_S = env.seconds("CENTRALITA_HOLDING_AFTER_S")
APOLOGY_AFTER_S = env.seconds("CENTRALITA_APOLOGY_AFTER_S")

# Taking calls

DRAIN_S = env.integer("CENTRALITA_DRAIN_S", 300, minimum=0)
# None leaves it to what `bench` has measured. 0 turns nobody away.
CAPACITY = (
    env.integer("CENTRALITA_CAPACITY", 0, minimum=0) if env.text("CENTRALITA_CAPACITY") else None
)

# Retell

RETELL_IPS = env.networks("CENTRALITA_RETELL_IPS")
RETELL_API_KEY = env.token("RETELL_API_KEY")
RETELL_BASE_URL = env.text("RETELL_BASE_URL", "https://api.retellai.com")

# The browser call

VOICE_MODEL = env.text("CENTRALITA_VOICE_MODEL")
VOICE_DEVICE = env.choice("CENTRALITA_VOICE_DEVICE", ["cpu", "cuda"])
VOICES = {
    "es": env.text("CENTRALITA_VOICE_ES", "es_ES-davefx-medium"),
    "en": env.text("CENTRALITA_VOICE_EN", "en_US-ljspeech-medium"),
}
VOICE_CALLS = env.integer("CENTRALITA_VOICE_CALLS", 2, minimum=1)
VOICE_CALL_S = env.seconds("CENTRALITA_VOICE_CALL_S") or 600

# Knowledge

EMBEDDING_MODEL = env.text("CENTRALITA_EMBEDDING_MODEL")
DEFAULT_EMBEDDING_MODEL = "ibm-granite/granite-embedding-97m-multilingual-r2"
FALLBACK_EMBEDDING_MODEL = env.text(
    "CENTRALITA_FALLBACK_EMBEDDING_MODEL",
    "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2",
)
EMBEDDING_DEADLINE_S = env.seconds("CENTRALITA_EMBEDDING_DEADLINE_S") or 0.15
QDRANT_URL = env.text("QDRANT_URL")
QDRANT_API_KEY = env.text("QDRANT_API_KEY")
MEDIA_ROOT = DATA_DIR / "uploads"

# Tickets

ENTAILMENT_MODEL = env.text("CENTRALITA_ENTAILMENT_MODEL")

# Storage and background work

DATABASES = {"default": env.database("DATABASE_URL", DATA_DIR / "centralita.sqlite3")}
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"
REDIS_URL = env.text("REDIS_URL")

# Security

DEBUG = False
TRUSTED_PROXIES = env.networks("CENTRALITA_TRUSTED_PROXIES", PUBLIC_URL and "127.0.0.1, ::1")
SECRET_KEY = env.generated_secret(DATA_DIR / "secret-key")
ALLOWED_HOSTS = ["localhost", "127.0.0.1", "[::1]"]
if PUBLIC_URL:
    ALLOWED_HOSTS.append(str(urlsplit(PUBLIC_URL).hostname))
    CSRF_TRUSTED_ORIGINS = [PUBLIC_URL]
    SECURE_PROXY_SSL_HEADER = ("HTTP_X_FORWARDED_PROTO", "https")
    SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = True
    # The probes and the sockets never reach the middleware that redirects.
    SECURE_SSL_REDIRECT, SECURE_SSL_HOST = True, urlsplit(PUBLIC_URL).netloc
    SECURE_REDIRECT_EXEMPT = [r"^retell/webhook$"]  # It is signed, and the simulator posts it too.
    SECURE_HSTS_SECONDS = 365 * 24 * 3600
    SECURE_HSTS_INCLUDE_SUBDOMAINS = SECURE_HSTS_PRELOAD = True
CONTENT_SECURITY_POLICY = {
    "DIRECTIVES": {
        **dict.fromkeys(["default-src", "form-action"], ("'self'",)),
        **dict.fromkeys(["base-uri", "frame-ancestors", "frame-src", "object-src"], ("'none'",)),
    }
}

AUTH_USER_MODEL = "staff.User"
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": f"django.contrib.auth.password_validation.{name}Validator"}
    for name in ("UserAttributeSimilarity", "MinimumLength", "CommonPassword", "NumericPassword")
]
AUTHENTICATION_BACKENDS = ["axes.backends.AxesStandaloneBackend", "base.staff.backend.RoleBackend"]
LOGIN_URL = "login"
# By name and address together: an office shares one address, and a stranger can guess a name.
AXES_LOCKOUT_PARAMETERS = [["username", "ip_address"]]
AXES_FAILURE_LIMIT, AXES_COOLOFF_TIME = 5, timedelta(minutes=15)
AXES_CLIENT_IP_CALLABLE = "centralita.access.views.signing_in.throttled_address"
AXES_LOCKOUT_CALLABLE = "centralita.access.views.signing_in.locked_out"
AXES_RESET_ON_SUCCESS = AXES_DISABLE_ACCESS_LOG = True
AXES_RESET_COOL_OFF_ON_FAILURE_DURING_LOCKOUT = AXES_VERBOSE = False

# Pages

INSTALLED_APPS = [
    "centralita",
    "centralita.monitoring",
    "centralita.privacy",
    "centralita.upkeep",
    "tickets",
    "tickets.delivery",
    "agents",
    "agents.account",
    "agents.contacts",
    "agents.outbound",
    "agents.rehearsal",
    "agents.voice",
    "knowledge",
    "knowledge.answers",
    "telemetry",
    "telemetry.audit",
    "telemetry.rollups",
    "base.jobs",
    "base.staff",
    "axes",
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.messages",
    "django.contrib.sessions",
    "django.contrib.staticfiles",
    "django_htmx",
]
MIDDLEWARE = [
    "centralita.probes.answer_probes",
    "django.middleware.security.SecurityMiddleware",
    "csp.middleware.CSPMiddleware",
    "servestatic.middleware.ServeStaticMiddleware",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.locale.LocaleMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "django_htmx.middleware.HtmxMiddleware",
    "axes.middleware.AxesMiddleware",
    "centralita.access.middleware.AccessMiddleware",  # Last: it runs the view.
]
ROOT_URLCONF = "centralita.urls"
TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "DIRS": [_ASSETS / "templates"],
        "APP_DIRS": True,
        "OPTIONS": {
            "context_processors": [
                "django.template.context_processors.request",
                "django.template.context_processors.i18n",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
                "centralita.pages.frame",
            ]
        },
    }
]
STATIC_URL = "/static/"
STATICFILES_DIRS = [_ASSETS / "static"]
SERVESTATIC_USE_FINDERS = True  # No collectstatic step.
SERVESTATIC_USE_MANIFEST = False

LANGUAGES = [("es", "Español"), ("en", "English")]
LANGUAGE_CODE = "es"
LANGUAGE_COOKIE_AGE = 365 * 24 * 3600
FORMAT_MODULE_PATH = "base.formats"
LOCALE_PATHS = [_ASSETS / "locale"]
TIME_ZONE = env.time_zone("CENTRALITA_TIME_ZONE", "Europe/Madrid")
USE_TZ = True

# Backups

BACKUP_DIR = Path(env.text("CENTRALITA_BACKUP_DIR") or DATA_DIR / "backups").expanduser().absolute()
BACKUP_AT = env.time_of_day("CENTRALITA_BACKUP_AT", "03:00")
BACKUP_KEEP = env.integer("CENTRALITA_BACKUP_KEEP", 14, minimum=0)

# Monitoring

METRICS_TOKEN_IS_GENERATED = not env.text("CENTRALITA_METRICS_TOKEN")
METRICS_TOKEN = env.token("CENTRALITA_METRICS_TOKEN") or env.generated_secret(
    DATA_DIR / "metrics-token"
)
OTEL_EXPORT = env.otel_export()
HEARTBEAT_URL = env.secret_url("CENTRALITA_HEARTBEAT_URL")
LOW_DISK_MB = env.integer("CENTRALITA_LOW_DISK_MB", 5120, minimum=1)

_LOG_FORMAT = env.choice("CENTRALITA_LOG_FORMAT", ["auto", "json", "plain"])
_PLAIN_LOG = _LOG_FORMAT == "plain" or (_LOG_FORMAT == "auto" and sys.stderr.isatty())
if not _PLAIN_LOG:  # A progress bar would run into the next line of JSON.
    os.environ.setdefault("HF_HUB_DISABLE_PROGRESS_BARS", "1")
LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {
        "lines": {
            "()": f"centralita.logs.{'Plain' if _PLAIN_LOG else 'Json'}Formatter",
            "whole_errors": env.choice("CENTRALITA_LOG_ERRORS", ["safe", "whole"]) == "whole",
        }
    },
    "handlers": {"stderr": {"class": "logging.StreamHandler", "formatter": "lines"}},
    "root": {"handlers": ["stderr"], "level": "WARNING"},
    "loggers": {
        "django": {"handlers": [], "level": "WARNING"},
        "opentelemetry.exporter": {"level": "ERROR"},  # It warns at each retry.
        **{
            app: {"level": "INFO"}
            for app in ("centralita", "tickets", "agents", "knowledge", "telemetry")
        },
    },
}
