"""Made-up product photos: a drawn piece on a plain ground."""

import io
import random

from PIL import Image, ImageDraw

from catalog import photos
from catalog.models import Product


def drawn(shape, colour, seed=0, ground="#f2f0ec"):
    """A ring or a bar. The seed sets its stones."""
    photo = Image.new("RGB", (900, 1200), ground)
    pen, chance = ImageDraw.Draw(photo), random.Random(seed)
    if shape == "ring":
        pen.ellipse((200, 350, 700, 850), outline=colour, width=110)
    else:
        pen.rectangle((360, 200, 540, 1000), fill=colour)
    for _ in range(4):
        x, y = chance.randint(370, 480), chance.choice([360, 745]) + chance.randint(0, 40)
        pen.ellipse((x, y, x + 50, y + 50), fill="#402030")
    return photo.reduce(3)


def jpeg(photo, quality=90):
    buffer = io.BytesIO()
    photo.save(buffer, "JPEG", quality=quality)
    return buffer.getvalue()


def give(sku, photo, quality=90):
    product = Product.objects.get(sku=sku)
    photos.add(product, jpeg(photo, quality))
    product.refresh_from_db()
    return product
