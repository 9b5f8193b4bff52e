import io
import struct
import subprocess
import sys
import tracemalloc
import zlib
from unittest.mock import patch

import numpy as np
import pillow_heif
import pylibjxl
import pytest
from helpers import DATA, WOODEN_BAT, encoded
from PIL import Image, ImageDraw, PngImagePlugin, TiffImagePlugin

from picsense import PicsenseError
from picsense.pictures.decoding import decode, has_changed, is_picture, thumbnail
from picsense.pictures.errors import TransientError
from picsense.pictures.keywords import keywords

pillow_heif.register_heif_opener()
PHOTO = Image.open(WOODEN_BAT).convert("RGB").resize((320, 240))
NOISE = Image.fromarray(np.random.default_rng(0).integers(0, 256, (400, 400, 3), np.uint8))


def difference(a, b):
    assert a.size == b.size
    return np.abs(np.asarray(a, float) - np.asarray(b, float)).mean()


@pytest.mark.parametrize("kind", ["JPEG", "WEBP", "PNG", "AVIF", "HEIF", "TIFF"])
def test_a_picture_stored_on_its_side_comes_upright(kind):
    exif = Image.Exif()
    exif[0x112] = 6
    stored = encoded(PHOTO.transpose(Image.Transpose.ROTATE_90), kind, exif=exif.tobytes())
    assert difference(decode(stored), PHOTO) < 4


@pytest.mark.parametrize("kind", ["JPEG", "WEBP", "PNG"])
@pytest.mark.parametrize("exif", [b"Exif\0\0rubbish", b"Exif\0\0II*\0\x08\0\0\0\xff\xff\x12\x01"])
def test_a_corrupt_exif_block_is_ignored(kind, exif):
    assert difference(decode(encoded(PHOTO, kind, exif=exif)), PHOTO) < 4


@pytest.mark.parametrize(
    ("mode", "kind"), [("RGBA", "PNG"), ("LA", "PNG"), ("RGBA", "WEBP"), ("RGBA", "GIF")]
)
@pytest.mark.parametrize("size", [None, 16])
def test_a_black_pictogram_on_nothing_is_laid_on_white(mode, kind, size):
    pictogram = Image.new("RGBA", (128, 128), (0, 0, 0, 0))
    pictogram.paste((0, 0, 0, 255), (32, 32, 96, 96))
    pixels = decode(encoded(pictogram.convert(mode), kind), size)
    assert pixels.getpixel((0, 0)) == (255, 255, 255)
    assert max(pixels.getpixel((pixels.width // 2, pixels.height // 2))) < 5


@pytest.mark.parametrize(
    ("values", "kind"),
    [
        (np.array([[0, 0x4000, 0xFFFF]], np.uint16), "PNG"),
        (np.array([[0, 0x4000, 0xFFFF]], ">u2"), "TIFF"),
        (np.array([[0, 0.252, 1]], np.float32), "TIFF"),
    ],
)
def test_deep_grey_keeps_its_tones(values, kind):
    assert np.asarray(decode(encoded(Image.fromarray(values), kind)))[0, :, 0].tolist() == [
        0,
        64,
        255,
    ]


@pytest.mark.parametrize(("mode", "kind"), [("CMYK", "JPEG"), ("LAB", "TIFF"), ("P", "PNG")])
def test_other_colour_spaces(mode, kind):
    stored = PHOTO.quantize() if mode == "P" else PHOTO.convert(mode)
    assert difference(decode(encoded(stored, kind)), PHOTO) < 4
    assert decode(encoded(stored, kind), 32).mode == "RGB"


def test_a_corrupt_colour_profile_is_ignored():
    assert difference(decode(encoded(PHOTO, "PNG", icc_profile=b"rubbish")), PHOTO) == 0


@pytest.mark.parametrize("kind", ["GIF", "PNG", "TIFF"])
def test_the_first_frame(kind):
    red, blue = (Image.new("RGB", (8, 8), colour) for colour in ("red", "blue"))
    assert decode(encoded(red, kind, save_all=True, append_images=[blue])).getpixel((0, 0)) == (
        255,
        0,
        0,
    )


@pytest.mark.parametrize("progressive", [False, True])
def test_a_jpeg_that_lacks_its_last_bytes_is_read(progressive):
    whole = encoded(NOISE, "JPEG", progressive=progressive)
    assert difference(decode(whole[:-40]), decode(whole)) < 1


@pytest.mark.parametrize("mode", ["RGB", "L", "CMYK"])
@pytest.mark.parametrize("size", [None, 32])
def test_a_jpeg_that_lacks_most_of_its_picture_is_refused(mode, size):
    whole = encoded(NOISE.convert(mode), "JPEG")
    with pytest.raises(PicsenseError, match="cut off"):
        decode(whole[: len(whole) // 3], size)


FILM = b"\0\0\0\x10ftypmp42\0\0\0\0" + b"\0\0\x04\x08mdat" + bytes(1024)


@pytest.mark.parametrize(
    "options", [{}, {"progressive": True}, {"save_all": True, "append_images": [PHOTO]}]
)
def test_a_motion_photo_is_whole_even_if_it_ends_in_grey(options):
    road = PHOTO.copy()
    road.paste((128, 128, 128), (0, 96, 320, 240))
    still = encoded(road, "MPO" if "save_all" in options else "JPEG", **options)
    assert difference(decode(still + FILM), road) < 4


def test_a_motion_photo_in_heic():
    box = struct.pack(">I", 8 + len(FILM)) + b"mpvd" + FILM
    assert difference(decode(encoded(PHOTO, "HEIF") + box), PHOTO) < 4


@pytest.mark.parametrize("options", [{}, {"save_all": True, "append_images": [PHOTO]}])
def test_the_end_of_a_thumbnail_is_not_the_end_of_its_jpeg(options):
    small = encoded(PHOTO.resize((8, 8)), "JPEG")
    whole = encoded(NOISE, "MPO" if options else "JPEG", comment=small, **options)
    with pytest.raises(PicsenseError, match="cut off"):
        decode(whole[: len(whole) // 3])


def icon(fill, outline=None, side=128):
    image = Image.new("RGBA", (side, side))
    corners = (side // 4, side // 4, 3 * side // 4, 3 * side // 4)
    ImageDraw.Draw(image).ellipse(corners, fill, outline, width=2)
    return image


@pytest.mark.parametrize("fill", ["white", "#eee", (255, 255, 255, 140)])
@pytest.mark.parametrize(("mode", "kind"), [("RGBA", "PNG"), ("LA", "PNG"), ("RGBA", "WEBP")])
def test_a_white_icon_on_nothing_is_laid_on_a_dark_ground(fill, mode, kind):
    data = encoded(icon(fill).convert(mode), kind)
    for pixels in (decode(data), decode(data, 16), decode(thumbnail(data, 64))):
        middle = pixels.getpixel((pixels.width // 2, pixels.height // 2))
        assert min(middle) - max(pixels.getpixel((0, 0))) > 100
    assert has_changed(data, 256)


@pytest.mark.parametrize(
    "image",
    [
        icon("white", "black"),
        icon("white", "black", 1500),
        icon("yellow"),
        icon((0,) * 4, (0,) * 4),
    ],
)
def test_what_shows_on_white_stays_on_white(image):
    data = encoded(image, "PNG")
    assert decode(data, 256).getpixel((0, 0)) == (255, 255, 255)
    assert not has_changed(data, 256)


@pytest.mark.parametrize("add", ["add_text", "add_itxt"])
def test_a_png_with_megabytes_of_text(add):
    text = PngImagePlugin.PngInfo()
    getattr(text, add)("XML:com.adobe.xmp", "history " * 10**6, zip=True)
    assert difference(decode(encoded(PHOTO, "PNG", pnginfo=text)), PHOTO) == 0


def test_a_large_float_picture_is_not_copied_whole():
    ramp = np.linspace(0, 1, 4000, dtype=np.float32)[:, None].repeat(6000, axis=1)
    ramp[0, 0] = np.nan
    data = encoded(Image.fromarray(ramp), "TIFF")
    tracemalloc.start()
    tones = np.asarray(decode(data, 256))[:, 5, 0]
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert peak < 1.5 * ramp.nbytes
    assert np.abs(tones - np.linspace(0, 255, len(tones))).max() < 2


def test_a_decoder_that_fails_when_memory_is_short_is_not_believed():
    cut = encoded(NOISE, "PNG")[:5000]
    with pytest.raises(PicsenseError, match=r"^the picture is damaged"):
        decode(cut)
    with patch("mmap.mmap", side_effect=OSError), pytest.raises(TransientError, match="memory"):
        decode(cut)


def test_jpeg_xl_is_turned_once_and_keeps_its_transparency():
    exif = Image.Exif()
    exif[0x112] = 6
    jpeg = encoded(PHOTO.transpose(Image.Transpose.ROTATE_90), "JPEG", exif=exif)
    assert difference(decode(pylibjxl.jpeg_to_jxl(jpeg, effort=3)), PHOTO) < 4
    clear = pylibjxl.encode(np.asarray(icon("red")), lossless=True, effort=1)
    assert difference(decode(clear), decode(encoded(icon("red"), "PNG"))) == 0
    with pytest.raises(PicsenseError, match="damaged"):
        decode(clear[:40])


def dng(orientation=1):
    """Red on the left and blue on the right, as a sensor has them."""
    sensor = np.zeros((64, 96), np.uint16)
    sensor[0::2, 0:48:2] = sensor[1::2, 49::2] = 60_000
    tags = TiffImagePlugin.ImageFileDirectory_v2()
    for tag, kind, value in [
        (33421, 3, (2, 2)),
        (33422, 1, bytes([0, 1, 1, 2])),
        (50706, 1, bytes([1, 4, 0, 0])),
        (50708, 2, "Test"),
        (274, 3, orientation),
    ]:
        tags.tagtype[tag] = kind
        tags[tag] = value
    grey = struct.pack("<HHIH", 262, 3, 1, 1)
    tiff = encoded(Image.fromarray(sensor), "TIFF", tiffinfo=tags)
    return tiff.replace(grey, struct.pack("<HHIH", 262, 3, 1, 32803))


@pytest.mark.parametrize("size", [None, 16])
def test_a_raw_file_is_developed_upright(size):
    pixels = np.asarray(decode(dng(orientation=6), size))
    assert pixels.shape[0] > pixels.shape[1]
    assert (pixels[8, 8].argmax(), pixels[-8, 8].argmax()) == (0, 2)
    assert has_changed(dng(), size)


def test_a_cameras_ordinary_tiff_is_not_raw():
    assert difference(decode(encoded(PHOTO, "TIFF", tiffinfo={271: "NIKON"})), PHOTO) == 0


@pytest.mark.parametrize("start", [b"FUJIFILMCCD-RAW ", b"\0\0\0\x18ftypcrx ", b"IIRO\x08\0\0\0"])
def test_a_raw_file_that_cannot_be_developed_is_named_as_one(start):
    assert is_picture(io.BytesIO(start + bytes(5000)))
    with pytest.raises(PicsenseError, match="RAW"):
        decode(start + bytes(5000))


def test_a_missing_decoder_is_named_and_tried_again(monkeypatch):
    data = pylibjxl.encode(np.asarray(PHOTO), effort=1)
    monkeypatch.setitem(sys.modules, "pylibjxl", None)
    with pytest.raises(TransientError, match="pip install pylibjxl"):
        decode(data)


XMP = """<?xpacket begin="" id="W5M0MpCehiHzreSzNTczkc9d"?><x:xmpmeta xmlns:x="adobe:ns:meta/">
<rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#">
<rdf:Description xmlns:d="http://purl.org/dc/elements/1.1/">
<d:title><rdf:Alt><rdf:li xml:lang="x-default">Salt &amp;\n pepper</rdf:li></rdf:Alt></d:title>
<d:creator><rdf:Seq><rdf:li>its maker</rdf:li></rdf:Seq></d:creator>
<d:subject><rdf:Bag><rdf:li>نمک</rdf:li><rdf:li>spice</rdf:li></rdf:Bag></d:subject>
</rdf:Description></rdf:RDF></x:xmpmeta><?xpacket end="w"?>\0""".encode()


def test_keywords_in_xmp():
    text = PngImagePlugin.PngInfo()
    text.add_itxt("XML:com.adobe.xmp", XMP.decode(), zip=True)
    for data in [
        *(encoded(PHOTO, kind, xmp=XMP) for kind in ("JPEG", "WEBP", "HEIF")),
        encoded(PHOTO, "PNG", pnginfo=text),
        encoded(PHOTO, "TIFF", tiffinfo={700: XMP}),
        dng() + XMP,
    ]:
        assert keywords(io.BytesIO(data)) == ["Salt & pepper", "نمک", "spice"]
    assert keywords(io.BytesIO(encoded(PHOTO, "JPEG", xmp=XMP[:-150]))) == ["Salt & pepper"]
    assert keywords(io.BytesIO(encoded(PHOTO, "JPEG"))) == keywords(io.BytesIO(b"rubbish")) == []


def test_keywords_in_iptc():
    fields = [(5, b"Lunch"), (25, "caffè".encode()), (25, "thé".encode("cp1252")), (80, b"maker")]
    iptc = b"".join(struct.pack(">BBBH", 28, 2, kind, len(text)) + text for kind, text in fields)
    block = b"Photoshop 3.0\08BIM\x04\x04\0\0" + struct.pack(">I", len(iptc)) + iptc
    jpeg = encoded(PHOTO, "JPEG", extra=b"\xff\xed" + struct.pack(">H", len(block) + 2) + block)
    assert keywords(io.BytesIO(jpeg)) == ["Lunch", "caffè", "thé"]


@pytest.mark.parametrize("side", [12_000, 20_000, 60_000])
def test_a_picture_past_the_limit_is_refused_from_its_header(side):
    png = bytearray(encoded(Image.new("L", (1, 1)), "PNG"))
    png[16:24] = struct.pack(">II", side, side)
    png[29:33] = struct.pack(">I", zlib.crc32(png[12:29]))
    with pytest.raises(PicsenseError, match="megapixels"):
        decode(bytes(png))


def test_a_200_megapixel_jpeg_is_decoded_small(tmp_path):
    Image.new("L", (16_000, 12_500), 90).save(tmp_path / "large.jpg")
    script = (
        "import sys; from picsense.pictures.decoding import decode;"
        "print(decode(open(sys.argv[1], 'rb').read(), 256).size)"
    )
    done = subprocess.run(
        [sys.executable, "-Werror", "-c", script, tmp_path / "large.jpg"],
        capture_output=True,
        text=True,
    )
    assert done.stdout.strip() == "(667, 521)", done.stderr


def test_pillows_limits_are_left_as_they_were(monkeypatch):
    monkeypatch.setattr(Image, "MAX_IMAGE_PIXELS", 1000)
    monkeypatch.setattr(PngImagePlugin, "MAX_TEXT_CHUNK", 10)
    assert decode(encoded(PHOTO, "PNG")).size == PHOTO.size
    with pytest.raises(PicsenseError):
        decode(b"<html>")
    assert Image.MAX_IMAGE_PIXELS == 1000
    assert PngImagePlugin.MAX_TEXT_CHUNK == 10


def test_a_thumbnail_has_no_metadata():
    exif = Image.Exif()
    exif[0x10E] = "at home"
    small = thumbnail(encoded(PHOTO, "JPEG", exif=exif, comment="at home", xmp=b"at home"), 64)
    assert b"at home" not in small
    assert decode(small).size == (64, 48)


@pytest.mark.data
def test_every_sample_format_is_ranked(ranker):
    ranking = ranker.rank("woman", "woman in uniform", DATA / "formats")
    assert (len(ranking.pictures), ranking.skipped) == (120, [])
    assert "hopper" in ranking.best.path


@pytest.mark.data
@pytest.mark.parametrize(
    ("pattern", "reference"),
    [
        ("exif/Landscape_*", "exif/Landscape_1.jpg"),
        ("exif/Portrait_*", "exif/Portrait_1.jpg"),
        ("pillow/hopper_orientation_*", "pillow/hopper.png"),
        ("pillow/hopper.*", "pillow/hopper.png"),
        ("pngsuite/tb??[23]*", "pngsuite/tp1n3p08.png"),
        ("pngsuite/tb??0g*", "pngsuite/tbwn0g16.png"),
    ],
)
def test_samples_of_one_picture_look_alike(pattern, reference):
    expected = decode((DATA / "formats" / reference).read_bytes()).resize((32, 32))
    samples = list((DATA / "formats").glob(pattern))
    assert len(samples) > 1
    for sample in samples:
        assert difference(decode(sample.read_bytes()).resize((32, 32)), expected) < 8, sample
