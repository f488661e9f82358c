"""File storage in an S3-compatible bucket, for processes that share no disk."""

import threading
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from typing import Any

from boto3.exceptions import Boto3Error
from botocore.config import Config
from botocore.exceptions import BotoCoreError, ClientError
from django.core.files.base import ContentFile
from storages.backends.s3 import S3Storage

from stylespace.core.errors import Outage

PAUSE_SECONDS = 2


class _Breaker:
    """While the bucket is away, one thread at a time waits for it. The rest are free for pages."""

    def __init__(self) -> None:
        self.failed_at: float | None = None
        self.trying = threading.RLock()

    @contextmanager
    def explained(self) -> Iterator[None]:
        with ExitStack() as stack:
            if (failed_at := self.failed_at) is not None:
                if time.monotonic() < failed_at + PAUSE_SECONDS or not self.trying.acquire(False):
                    raise Outage("The file storage did not answer a moment ago.")
                stack.callback(self.trying.release)
            try:
                yield
            except (Boto3Error, BotoCoreError, ClientError) as error:
                code = error.response["Error"]["Code"] if isinstance(error, ClientError) else ""
                self.failed_at = time.monotonic() if isinstance(error, BotoCoreError) else None
                if code in ("NoSuchKey", "404"):
                    raise FileNotFoundError(str(error)) from None
                raise Outage(f"The file storage did not answer as it should: {error}") from None
            self.failed_at = None


_explained = _Breaker().explained


class BucketStorage(S3Storage):
    """A file that is missing must be told from a bucket that is away, or it is taken for lost."""

    def __init__(self, **options: Any) -> None:
        patience = Config(
            connect_timeout=3,
            read_timeout=5,
            retries={"mode": "standard", "total_max_attempts": 2},
            # Several S3-compatible servers refuse the checksums that boto3 adds by default.
            request_checksum_calculation="when_required",
            response_checksum_validation="when_required",
        )
        super().__init__(client_config=patience, **options)

    @property
    def bucket(self) -> Any:
        """One for each thread: boto3's resources are not safe to share."""
        return self.connection.Bucket(self.bucket_name)

    def _open(self, name: str, mode: str = "rb") -> ContentFile:
        with _explained():  # In one request, where the parent makes three.
            return ContentFile(
                self.bucket.Object(self._normalize_name(name)).get()["Body"].read(), name
            )

    _save = _explained()(S3Storage._save)
    delete = _explained()(S3Storage.delete)
    exists = _explained()(S3Storage.exists)
    get_modified_time = _explained()(S3Storage.get_modified_time)
    listdir = _explained()(S3Storage.listdir)
