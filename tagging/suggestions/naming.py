"""The job that encodes photos and the values' names alike, so that a name can fit a photo.

The model is slow beside the photo model, so it sees only the photos that suggestions need.
"""

import numpy as np
from django.db.models import Exists, OuterRef

from catalog.models import Encoding, Product
from catalog.taxonomy import index
from catalog.taxonomy.index import Taxonomy
from catalog.vision import encoded, encoding
from stylespace.core import images, stamps
from stylespace.core.bulk import chunks
from stylespace.core.jobs import parts
from stylespace.core.jobs.asking import want
from stylespace.core.jobs.registry import LONG, JobKind, Progress
from stylespace.core.pretrained import Pretrained
from tagging.queue.needs import CATEGORY
from tagging.suggestions import guesses

MODEL = Pretrained(
    "naming model",
    "NAMING_MODEL",
    ("config.json", "model.safetensors", "tokenizer.json"),
    aids=encoding.MODEL,
)
STAMP = "naming"
PHRASINGS = ("{attribute}: {value}", "this is a photo of a product with {value} {attribute}")
MOST_NAMES = 300  # A question with more values is not one for the eye.
EXAMPLES = 600  # The photos of products that need no suggestion, to learn from.
AHEAD = (
    1_000  # And of those that do. More follow as these are tagged, so `rebuild` ends in minutes.
)
SLICE, STEP = 128, 32


def phrases(taxonomy: Taxonomy, question: int) -> dict[int, list[str]]:
    """The ways of saying each of its values."""
    if question == CATEGORY:
        said = {category.pk: [category.name] for category in taxonomy.categories}
    else:
        attribute = taxonomy.all_attributes[question]
        said = {
            value.pk: [way.format(attribute=attribute.name, value=value.name) for way in PHRASINGS]
            for value in taxonomy.values(attribute)
        }
    return said if len(said) <= MOST_NAMES else {}


def _key(said: list[str]) -> str:
    return images.digest_of("\n".join(said).encode())


def names(taxonomy: Taxonomy, question: int) -> dict[int, np.ndarray]:
    """A vector for each of its values that has been encoded."""
    keys = {pk: _key(said) for pk, said in phrases(taxonomy, question).items()}
    rows = Encoding.objects.filter(model=MODEL.setup(), digest__in=keys.values())
    known = dict(rows.values_list("digest", "numbers"))
    return {pk: np.frombuffer(known[key], "<f2") for pk, key in keys.items() if key in known}


def _photos_wanted(taxonomy: Taxonomy) -> list[str]:
    """Those of products with a suggestion or no category, after others to learn from."""
    guessed = guesses.current()
    open_ = {pk for question in guessed.inputs for pk in guessed.rows(question)["product"].tolist()}
    readable = Encoding.objects.filter(model=encoding.MODEL.source, digest=OuterRef("cover"))
    products = Product.objects.filter(Exists(readable.exclude(numbers=b""))).order_by("cover")
    wanted, others = [], []
    for pk, cover, category, status in products.values_list("pk", "cover", "category", "status"):
        if pk not in open_ and (category or not taxonomy.categories):
            others.append(cover)
        elif status != Product.Status.ARCHIVED:
            wanted.append((category is not None, -pk, cover))
    first = [cover for *_, cover in sorted(wanted)[:AHEAD]]  # No category, and then the newest.
    return list(dict.fromkeys(others[:EXAMPLES] + first)) if first else []


def _encode_photos(part: tuple[str, list[str]]) -> int:
    source, digests = part
    folder = MODEL.folder(source)
    from catalog.vision import namer

    encoding.encode(source, digests, lambda photos: namer.of_photos(folder, photos))
    return len(digests)


def _encode_names(said: dict[str, list[str]]) -> None:
    folder = MODEL.folder()
    from catalog.vision import namer

    rows = iter(namer.of_phrases(folder, [phrase for own in said.values() for phrase in own]))
    sums = {key: np.sum([next(rows) for _ in own], axis=0) for key, own in said.items()}
    encoding.keep(MODEL.source, {key: own / np.linalg.norm(own) for key, own in sums.items()})


def _encode_a_slice(progress: Progress) -> str:
    if reason := MODEL.why_off():
        return reason
    taxonomy = index.current()
    if not (wanted := _photos_wanted(taxonomy)):
        return "No product with a photo needs a suggestion."
    known = set(Encoding.objects.filter(model=MODEL.source).values_list("digest", flat=True))
    questions = [CATEGORY, *(attribute.pk for attribute in taxonomy.attributes)]
    said = {_key(own): own for pk in questions for own in phrases(taxonomy, pk).values()}
    unsaid = [key for key in said if key not in known]
    unseen = [digest for digest in wanted if digest not in known]
    progress(done := len(wanted) - len(unseen), len(wanted))
    if unsaid:
        _encode_names({key: said[key] for key in unsaid[:SLICE]})
    now = chunks(unseen[: SLICE * parts.breadth()], STEP)
    for count in parts.fan_out(LONG, _encode_photos, ((MODEL.source, own) for own in now)):
        progress(done := done + count, len(wanted))
    if unsaid or unseen:
        stamps.renew(STAMP)
        want(JOB.name if done < len(wanted) or unsaid[SLICE:] else guesses.JOB.name)
    return f"{done:,} of {len(wanted):,} photos."


def notice() -> str:
    """Why suggestions do not yet rest on both models, or nothing."""
    return encoded.notice() or encoded.behind(JOB, "Photos are being matched with the values")


JOB = JobKind("naming", "Naming photos", LONG, _encode_a_slice, setup=MODEL.setup)
