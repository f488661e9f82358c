"""Django's settings. Everything a deployment may change comes from the environment."""

from datetime import timedelta
from pathlib import Path

import django_stubs_ext
from django.core.exceptions import ImproperlyConfigured

from stylespace import environment as env
from stylespace.folders import data_folder, secret_key

django_stubs_ext.monkeypatch()

try:
    DATA_DIR = data_folder()
    SECRET_KEY = env.text("STYLESPACE_SECRET_KEY") or secret_key(DATA_DIR)
except OSError as error:
    raise ImproperlyConfigured(f"Set STYLESPACE_DATA to a folder you can write: {error}") from None

# A wheel holds templates/ and static/ inside the package; a checkout holds them beside it.
_package = Path(__file__).resolve().parent
ASSETS_DIR = _package if (_package / "templates").is_dir() else _package.parent

DEBUG = env.flag("STYLESPACE_DEBUG", False)
_site = env.site()
SITE_URL = f"{_site.scheme}://{_site.netloc}" if _site else ""
if DEBUG and SITE_URL:
    raise ImproperlyConfigured("Unset STYLESPACE_DEBUG: its pages would show others your settings.")
ALLOWED_HOSTS = ["localhost", "127.0.0.1", "[::1]", *filter(None, [_site and _site.hostname])]
CSRF_TRUSTED_ORIGINS = [SITE_URL] if SITE_URL else []
_tls = SITE_URL.startswith("https:")
SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = SECURE_SSL_REDIRECT = _tls
SECURE_HSTS_SECONDS, SECURE_HSTS_INCLUDE_SUBDOMAINS = 365 * 24 * 3600 * _tls, _tls
SILENCED_SYSTEM_CHECKS = ["security.W021"]  # Browsers' preload lists are for whole domains.
PROXY = env.proxy(_tls)

FETCH_PHOTOS = env.flag("STYLESPACE_FETCH_PHOTOS", True)
PHOTO_HOSTS = env.text("STYLESPACE_PHOTO_HOSTS").lower().replace(",", " ").split()

PHOTO_MODEL = env.text("STYLESPACE_PHOTO_MODEL", "facebook/dinov2-small")
NAMING_MODEL = env.text("STYLESPACE_NAMING_MODEL", "google/siglip-base-patch16-224")
DETECTOR_MODEL = env.text("STYLESPACE_DETECTOR_MODEL", "google/owlvit-base-patch32")
SENTENCE_MODEL = env.text("STYLESPACE_SENTENCE_MODEL", "Xenova/all-MiniLM-L6-v2")

TIME_ZONE = env.time_zone()
USE_I18N = False

INSTALLED_APPS = [
    "stylespace",
    "stylespace.core",
    "catalog",
    "tagging",
    "recommender",
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.humanize",
    "django.contrib.messages",
    "django.contrib.sessions",
    "django.contrib.staticfiles",
    "axes",
    "django_htmx",
    "rest_framework",
    "drf_spectacular",
    "drf_spectacular_sidecar",
]
MIDDLEWARE = [
    "django.middleware.security.SecurityMiddleware",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "stylespace.core.api.guards.JsonErrorsMiddleware",
    "stylespace.core.outages.OutageMiddleware",
    "stylespace.core.middleware.GuardMiddleware",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
    "django_htmx.middleware.HtmxMiddleware",
    "stylespace.core.roles.RoleMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "axes.middleware.AxesMiddleware",
    "stylespace.core.middleware.NoNulMiddleware",
    "stylespace.core.audit.requests.AuditMiddleware",
]
ROOT_URLCONF = "stylespace.urls"
TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "DIRS": [ASSETS_DIR / "templates"],
        "APP_DIRS": True,
        "OPTIONS": {
            "builtins": [
                "stylespace.core.templatetags.pages",
                "django.contrib.humanize.templatetags.humanize",
                "django.templatetags.static",
            ],
            "context_processors": [
                "django.template.context_processors.request",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
                "stylespace.core.shop.context",
            ],
        },
    }
]

DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"
DATABASES = {"default": env.database(DATA_DIR) | {"CONN_MAX_AGE": 600}}

MEDIA_ROOT = DATA_DIR / "files"
STORAGES = {
    "default": env.storage(),
    "staticfiles": {"BACKEND": "django.contrib.staticfiles.storage.StaticFilesStorage"},
}
FILE_UPLOAD_PERMISSIONS = 0o600
DATA_UPLOAD_MAX_NUMBER_FIELDS = 5000
STATIC_URL = "/static/"
STATICFILES_DIRS = [ASSETS_DIR / "static"]
WHITENOISE_USE_FINDERS = True  # There is no build step, so nothing is collected.

AUTH_USER_MODEL = "core.User"
AUTHENTICATION_BACKENDS = [
    "axes.backends.AxesStandaloneBackend",
    "django.contrib.auth.backends.ModelBackend",
]
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": f"django.contrib.auth.password_validation.{name}Validator"}
    for name in ("MinimumLength", "CommonPassword", "NumericPassword")
]
LOGIN_URL = LOGOUT_REDIRECT_URL = "sign-in"
LOGIN_REDIRECT_URL = "home"
PASSWORD_RESET_TIMEOUT = 3 * 24 * 3600
# By name and address together, so that one guesser cannot lock a whole office out.
AXES_LOCKOUT_PARAMETERS = [["username", "ip_address"]]
AXES_USERNAME_CALLABLE = "stylespace.core.people.throttled_name"
AXES_FAILURE_LIMIT = 10
AXES_COOLOFF_TIME = timedelta(minutes=10)
AXES_RESET_ON_SUCCESS = True
AXES_RESET_COOL_OFF_ON_FAILURE_DURING_LOCKOUT = False
AXES_DISABLE_ACCESS_LOG = True  # The audit log has sign-ins.
AXES_LOCKOUT_TEMPLATE = "core/locked.html"

REDIS_URL = env.redis()
env.refuse_misspelt()

REST_FRAMEWORK = {
    "DEFAULT_AUTHENTICATION_CLASSES": [
        "stylespace.core.api.BearerAuthentication",
        "rest_framework.authentication.SessionAuthentication",
    ],
    "DEFAULT_PERMISSION_CLASSES": ["stylespace.core.api.HasRole"],
    "DEFAULT_PARSER_CLASSES": ["stylespace.core.api.guards.BoundedJson"],
    "DEFAULT_THROTTLE_CLASSES": ["stylespace.core.api.guards.RateLimit"],
    "DEFAULT_RENDERER_CLASSES": ["rest_framework.renderers.JSONRenderer"],
    "DEFAULT_PAGINATION_CLASS": "stylespace.core.api.Pages",
    "DEFAULT_SCHEMA_CLASS": "stylespace.core.api.describing.Described",
    "EXCEPTION_HANDLER": "stylespace.core.api.explain",
}
SPECTACULAR_SETTINGS = {
    "TITLE": "Stylespace",
    "VERSION": "1",
    "SERVE_INCLUDE_SCHEMA": False,
    "SCHEMA_PATH_PREFIX": "/api/v1",
    "COMPONENT_SPLIT_REQUEST": True,
    # In place of the default, which names each enum after its field: many are called “kind”.
    "POSTPROCESSING_HOOKS": ["stylespace.core.api.describing.add_error_shape"],
}

LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {
        "plain": {
            "class": "stylespace.core.logs.Formatter",
            "format": "%(asctime)s %(levelname)s %(name)s: %(message)s",
        }
    },
    "handlers": {"stderr": {"class": "logging.StreamHandler", "formatter": "plain"}},
    "root": {"handlers": ["stderr"], "level": "WARNING"},
    "loggers": {"django": {"level": "ERROR"}, "waitress.queue": {"level": "ERROR"}},
}
