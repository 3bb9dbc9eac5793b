"""A phone's screen as a camera sees it: small in the frame, and tilted, blurred or dim."""

import io

import numpy as np
from PIL import Image, ImageFilter

FRAME = (1280, 720)
# Each is how far the phone is turned and leant back, the blur's radius, and its white's brightness.
VIEWS = {
    "straight": (0, 0, 0.6, 1),
    "tilted": (28, 0.14, 0.6, 0.9),
    "blurred": (-6, 0.03, 1.9, 0.9),
    "dim": (8, 0.03, 0.8, 0.16),
    "all three": (-160, 0.08, 1.4, 0.3),
}


def photograph(screen, view, seed=0):
    """JPEG bytes, from a screenshot's. The screen is 420 pixels wide in a frame of 1280 by 720."""
    degrees, lean, blur, light = VIEWS[view] if isinstance(view, str) else view
    phone = Image.open(io.BytesIO(screen)).convert("L")
    phone = phone.resize((420, 420 * phone.height // phone.width), Image.Resampling.LANCZOS)
    side = 2 * FRAME[1]
    frame = Image.new("L", (side, side), 70)
    frame.paste(phone, ((side - phone.width) // 2, (side - phone.height) // 2))
    # About the frame's middle, the phone's upper edge is further away than its lower one.
    centre = np.array([[1, 0, side / 2], [0, 1, side / 2], [0, 0, 1]])
    far = centre @ [[1, 0, 0], [0, 1, 0], [0, lean / phone.width, 1]] @ np.linalg.inv(centre)
    smooth = Image.Resampling.BICUBIC
    frame = frame.transform(
        frame.size, Image.Transform.PERSPECTIVE, (far / far[2, 2]).flat[:8], smooth, fillcolor=70
    )
    frame = frame.rotate(degrees, smooth, fillcolor=70).filter(ImageFilter.GaussianBlur(blur))
    left, top = ((side - length) // 2 for length in FRAME)
    pixels = np.array(frame.crop((left, top, left + FRAME[0], top + FRAME[1])), float)
    pixels = 12 + 0.9 * light * pixels + np.random.default_rng(seed).normal(0, 3, pixels.shape)
    image = Image.fromarray(pixels.clip(0, 255).astype(np.uint8)).convert("RGB")
    image.save(content := io.BytesIO(), "JPEG", quality=80)
    return content.getvalue()
