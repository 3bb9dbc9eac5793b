"""Reads the QR codes in a photograph, a screenshot or a webcam's frame."""

import io
from collections.abc import Iterator

import zxingcpp
from PIL import Image, ImageFilter, ImageOps

from strooplab.errors import failure

SUFFIXES = (".png", ".jpg", ".jpeg", ".jfif", ".webp", ".gif", ".bmp", ".tif", ".tiff", ".heic")
MOST_PIXELS = 80_000_000
_QR = zxingcpp.BarcodeFormats(zxingcpp.BarcodeFormat.QRCode)
_WORKING_PX = 2400  # of the longer side. A phone's screen that fills a quarter of it is still sharp


def texts_in_picture(content: bytes) -> list[str]:
    """Of every QR code that can be read. Raises StrooplabError if it is no picture."""
    try:
        with Image.open(
            io.BytesIO(content), formats=("PNG", "JPEG", "WEBP", "GIF", "BMP", "TIFF")
        ) as image:
            if image.width * image.height > MOST_PIXELS:
                raise Image.DecompressionBombError
            grey = image.convert("L")
    except Image.DecompressionBombError:
        raise failure("published.large_picture", most=MOST_PIXELS // 10**6) from None
    except (OSError, ValueError, SyntaxError):
        raise failure("published.no_picture") from None
    for each in _versions(grey):
        if found := zxingcpp.read_barcodes(each, _QR):
            return list(dict.fromkeys(code.text for code in found))
    return []


def _versions(grey: Image.Image) -> Iterator[Image.Image]:
    """The picture as it is, and then mended for dim light and for a soft focus."""
    yield grey
    grey.thumbnail((_WORKING_PX, _WORKING_PX))
    smooth = ImageOps.autocontrast(grey.filter(ImageFilter.GaussianBlur(0.7)))
    yield smooth.filter(ImageFilter.UnsharpMask(3, 300, 0))
