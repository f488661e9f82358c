"""The Celery app: on Redis if there is one, and else on a broker inside each worker process."""

from celery import Celery
from django.conf import settings

app = Celery("stylespace", broker=settings.REDIS_URL or "memory://localhost/", fixups=[])
app.conf.update(
    task_ignore_result=True,
    # The database remembers what is owed, so a message that cannot be sent is dropped at once.
    task_publish_retry=False,
    broker_connection_timeout=1,
    broker_connection_max_retries=None,
    broker_transport_options=(
        {"socket_timeout": 1.0, "socket_connect_timeout": 1, "max_retries": 0}
        if settings.REDIS_URL
        else {"polling_interval": 0.01}
    ),
    # With a limit, the memory transport waits two seconds before it takes the next message.
    worker_prefetch_multiplier=1 if settings.REDIS_URL else 0,
    worker_enable_remote_control=False,
    worker_hijack_root_logger=False,
    worker_redirect_stdouts=False,
)
app.set_default()  # Otherwise every other thread gets a fresh, unconfigured app.
