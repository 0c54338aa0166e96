"""Makes harder photos out of portraits."""

from pathlib import Path

import numpy as np
from PIL import Image, ImageDraw

from mien_cli import Record


def masked(photo: Path, face: Record, copy: Path, random: np.random.Generator) -> Path:
    """Paints a mask from the nose's ridge to the jaw: white, black, a surgical blue, or any colour."""
    bases = np.array([(230, 230, 230), (35, 35, 35), (150, 195, 220), random.integers(60, 230, 3)])
    red, green, blue = map(int, bases[random.integers(4)] + random.integers(-20, 20))
    colour = (red, green, blue)
    image = Image.open(photo).convert("RGB")
    ImageDraw.Draw(image).polygon([(x, y) for x, y in face["landmarks"][2:15] + [face["landmarks"][29]]], fill=colour)
    image.save(copy, quality=92)
    return copy
