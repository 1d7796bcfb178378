"""Draws the instances in samples/. Run it from the project's root after changing a shape."""

from pathlib import Path

import numpy as np


def ellipse(x, y, width, height, tilt_degrees=0.0):
    angles = np.linspace(0, 2 * np.pi, 200)
    ring = width * np.cos(angles) + 1j * height * np.sin(angles)
    return x + 1j * y + ring * np.exp(1j * np.radians(tilt_degrees))


def along(curve, spacing):
    """Evenly spaced points on a curve of complex numbers."""
    curve = np.asarray(curve)
    travelled = np.concatenate([[0], np.abs(np.diff(curve)).cumsum()])
    stops = np.linspace(0, travelled[-1], round(travelled[-1] / spacing) + 1)
    return np.interp(stops, travelled, curve)


def thinned(points, spacing):
    kept = []
    for point in points:
        if all(abs(point - other) >= spacing for other in kept):
            kept.append(point)
    return np.array(kept)


def ant(random):
    """Seen from above, as the outline of its body and limbs."""
    body = [(-48, 0, 30, 19), (-13, 0, 7, 5), (8, 0, 18, 9), (38, 0, 14, 12)]
    limbs = [
        [2j, -14 + 27j, -44 + 37j, -66 + 54j],
        [8 + 2j, 7 + 30j, -8 + 54j],
        [16 + 2j, 27 + 27j, 48 + 48j],
        [45 + 4j, 58 + 22j, 84 + 17j],
    ]
    bones = np.concatenate([along(limb, 0.3) for limb in limbs])
    bones = np.concatenate([bones, bones.conj()])
    radius = 2.8
    around_bones = (bones[::3, None] + ellipse(0, 0, radius, radius)[None, ::8]).ravel()
    points = np.concatenate([*(ellipse(*part) for part in body), around_bones])
    outside = np.abs(points[:, None] - bones).min(axis=1) > 0.98 * radius
    for x, y, width, height in body:
        outside &= np.hypot((points.real - x) / width, (points.imag - y) / height) > 0.99
    # Spots give the ants choices to make; an outline alone has one obvious tour.
    spots = [
        x
        + 0.85 * np.sqrt(random.uniform(size=99)) * random.choice(ellipse(0, y, width, height), 99)
        for x, y, width, height in body
    ]
    outline = thinned(points[outside], 3.6)
    spots = [spot for spot in np.concatenate(spots) if np.abs(outline - spot).min() > 4]
    return np.concatenate([outline, thinned(spots, 5.5)])


def galaxy(random):
    turns = random.uniform(0.05, 1, 900) ** 0.8
    arms = np.exp(1j * (7.0 * turns + np.pi * random.randint(2, size=len(turns)))) * 100 * turns
    stars = arms + (random.normal(size=len(turns)) + 1j * random.normal(size=len(turns))) * 3.2
    return thinned(stars.real + 0.68j * stars.imag, 2.2)


def sunflower(random):
    seeds = np.arange(1, 234)
    return 6 * np.sqrt(seeds) * np.exp(1j * seeds * np.pi * (3 - np.sqrt(5)))


def archipelago(random):
    coasts = []
    for centre in thinned(random.uniform(0, 300, 80) + 1j * random.uniform(0, 170, 80), 62):
        angles = np.linspace(0, 2 * np.pi, 300)
        waves = sum(np.cos(k * angles + random.uniform(0, 7)) / k for k in range(2, 7))
        coast = centre + random.uniform(13, 24) * (1 + 0.3 * waves) * np.exp(1j * angles)
        coasts.append(along(coast, 5)[:-1])
    return np.concatenate(coasts)


def main():
    for shape in (ant, galaxy, sunflower, archipelago):
        random = np.random.RandomState(1)
        # Shuffled, so that the file's order gives no tour away.
        points = random.permutation(shape(random))
        points = 50 * (points - complex(points.real.min(), points.imag.min()))
        lines = [
            f"NAME : {shape.__name__}",
            "COMMENT : Drawn by acotui's tools/draw_samples.py",
            "TYPE : TSP",
            f"DIMENSION : {len(points)}",
            "EDGE_WEIGHT_TYPE : EUC_2D",
            "NODE_COORD_SECTION",
            *(f"{i} {point.real:.0f} {point.imag:.0f}" for i, point in enumerate(points, start=1)),
            "EOF",
        ]
        Path(f"samples/{shape.__name__}.tsp").write_text("\n".join(lines) + "\n")


if __name__ == "__main__":
    main()
