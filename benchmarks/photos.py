"""Neighbours by photo in the encoded Mango shop at STYLESPACE_DATA: python -m benchmarks.photos."""

import os

import django
import numpy as np


def main():
    from catalog.models import Product, Tag
    from catalog.vision import encoded
    from recommender.engine import photo
    from recommender.engine.neighbours import nearest

    ids, skus, categories = zip(*Product.objects.values_list("pk", "sku", "category"), strict=True)
    colours = dict(
        Tag.objects.filter(value__attribute__key="color").values_list("product", "value")
    )
    facts = (categories, map(colours.get, ids), (sku.split("-")[0] for sku in skus))
    category, colour, design = (np.unique([*map(str, f)], return_inverse=True)[1] for f in facts)
    scored = np.flatnonzero(design % 2)
    has_others = np.bincount(design)[design[scored]] > 1
    photos = encoded.current()
    spaces = {
        "the model alone": photos.vectors,
        "colours alone": photos.colours,
        "Stylespace": photo.place(photos.vectors, photos.colours),
    }
    print(f"{len(scored):,} products, {has_others.sum():,} with another colourway")
    for name, vectors in spaces.items():
        points = vectors[list(ids)]
        found = nearest(points[scored], points, 11)[0]
        near = np.array([row[row != own][:10] for own, row in zip(scored, found, strict=True)])
        kind, hue, same = (fact[near] == fact[scored, None] for fact in (category, colour, design))
        figures = (kind, hue, kind & hue, same.any(axis=1)[has_others])
        print(name, *(f"{figure.mean():.1%}" for figure in figures), sep=" | ")


if __name__ == "__main__":
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "stylespace.settings")
    django.setup()
    main()
