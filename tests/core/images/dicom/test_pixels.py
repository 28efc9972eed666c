import numpy as np
import pydicom
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from pydicom import uid
from pydicom.pixels import convert_color_space

from pbd_viewer.core.errors import UnreadableFile
from pbd_viewer.core.images.display import to_display
from pbd_viewer.core.images.image import Window
from pbd_viewer.core.images.read import read_first_image, read_image
from pbd_viewer.core.images.square import analysis_square
from tests.core.images.builders import (
    RAMP,
    dataset_of,
    item,
    only_series,
    placed,
    save,
    write_dicom,
    write_enhanced,
)

NATIVE = [
    uid.ImplicitVRLittleEndian,
    uid.ExplicitVRLittleEndian,
    uid.ExplicitVRBigEndian,
    uid.DeflatedExplicitVRLittleEndian,
]
COLOURS = np.uint8([[[200, 30, 30]] * 2 + [[20, 40, 220]] * 2] * 2)


def shown(path):
    return to_display(read_first_image(path))


def table(first, entries):
    lut = item(LUTDescriptor=[len(entries), first, 16])
    lut.add_new("LUTData", "OW", np.uint16(entries).tobytes())
    return [lut]


@given(
    arrays(st.sampled_from(["u1", "i1", "u2", "i2", "u4"]), (2, 3, 5)),
    st.sampled_from(NATIVE),
    st.sampled_from([(1, 0), (1, -1024), (0.37, 5.5), (-2, 0)]),
)
def test_stored_values_are_rescaled_in_every_native_syntax(tmp_path_factory, frames, syntax, rescale):
    slope, intercept = rescale
    path = tmp_path_factory.mktemp("native") / "a"
    write_dicom(path, frames, syntax=syntax, RescaleSlope=slope, RescaleIntercept=intercept)
    for slice, frame in zip(only_series(path).slices, frames, strict=True):
        assert np.array_equal(read_image(slice).values, frame.astype(float) * slope + intercept)


@pytest.mark.parametrize("syntax", [uid.RLELossless, uid.JPEG2000Lossless, uid.JPEGLSLossless])
def test_each_compressed_frame_is_decoded(tmp_path, syntax):
    frames = np.random.default_rng(0).integers(0, 4000, (3, 40, 48), np.uint16)
    dataset = dataset_of(frames)
    dataset.compress(syntax)
    series = only_series(save(dataset, tmp_path / "a"))
    assert np.array_equal([read_image(slice).values for slice in series.slices], frames)


def test_an_unknown_compression_is_named(tmp_path):
    dataset = dataset_of()
    dataset.compress(uid.RLELossless)
    dataset.file_meta.TransferSyntaxUID = uid.MPEG2MPML
    with pytest.raises(UnreadableFile, match=r"MPEG2.*not supported"):
        read_first_image(save(dataset, tmp_path / "film"))


@pytest.mark.parametrize(("dtype", "expected"), [("u2", [4095, 1, 2048]), ("i2", [-1, 1, -2048])])
def test_bits_above_those_stored_are_ignored(tmp_path, dtype, expected):
    pixels = np.uint16([[0x0FFF, 0xF001, 0x0800]]).view(dtype)
    assert read_first_image(write_dicom(tmp_path / "a", pixels, BitsStored=12)).values[0].tolist() == expected


def test_single_bits_are_unpacked(tmp_path):
    path = write_dicom(
        tmp_path / "a", np.zeros((2, 8), "u1"), BitsAllocated=1, BitsStored=1, PixelData=b"\x01\x80"
    )
    assert np.argwhere(read_first_image(path).values).tolist() == [[0, 0], [1, 7]]


@pytest.mark.parametrize("window", [{}, {"WindowCenter": 6, "WindowWidth": 10}])
@pytest.mark.parametrize(
    "marks",
    [
        {"PhotometricInterpretation": "MONOCHROME1"},
        {"PhotometricInterpretation": "MONOCHROME1", "PresentationLUTShape": "INVERSE"},
        {"PresentationLUTShape": "INVERSE"},
    ],
)
def test_monochrome1_shows_its_lowest_value_as_white(tmp_path, marks, window):
    levels = shown(write_dicom(tmp_path / "a", **marks, **window))
    assert (levels[0, 0], levels[-1, -1]) == (255, 0)


def test_a_monochrome1_copy_is_analysed_like_the_original(tmp_path):
    negative = write_dicom(tmp_path / "a", 4095 - RAMP, PhotometricInterpretation="MONOCHROME1")
    original = write_dicom(tmp_path / "b")
    assert np.array_equal(*(analysis_square(read_first_image(path)) for path in (negative, original)))


def test_window_and_rescale_come_from_the_frame_then_the_shared_group_then_the_top(tmp_path):
    def macros(value):
        return {
            "FrameVOILUTSequence": [item(WindowCenter=value, WindowWidth=2 * value)],
            "PixelValueTransformationSequence": [item(RescaleSlope=1, RescaleIntercept=value)],
        }

    def found(shared):
        top = {"WindowCenter": 3, "WindowWidth": 6, "RescaleSlope": 1, "RescaleIntercept": 3}
        groups = [placed(0, **macros(1)), placed(1), placed(2, **macros(7))]
        series = only_series(write_enhanced(tmp_path / "a", np.stack([RAMP] * 3), groups, shared, **top))
        return [(image.window, image.values.min()) for image in map(read_image, series.slices)]

    assert found(macros(2)) == [(Window(v, 2 * v), v) for v in (1, 2, 7)]
    assert found(None) == [(Window(v, 2 * v), v) for v in (1, 3, 7)]


@pytest.mark.parametrize(
    "header",
    [
        {"WindowCenter": 5, "WindowWidth": 0},
        {"WindowCenter": 5, "WindowWidth": -3},
        {"WindowCenter": "", "WindowWidth": ""},
        {"WindowCenter": 9000, "WindowWidth": 10},
        {"SmallestImagePixelValue": 8, "LargestImagePixelValue": 9},
    ],
)
def test_a_useless_window_or_range_gives_way_to_the_pixels(tmp_path, header):
    levels = shown(write_dicom(tmp_path / "a", **header))
    assert (levels.min(), levels.max(), len(np.unique(levels))) == (0, 255, 12)


def test_a_window_narrower_than_one_is_used(tmp_path):
    rescale = {"RescaleSlope": 0.01, "RescaleIntercept": 40}
    levels = shown(write_dicom(tmp_path / "a", **rescale, WindowCenter=[40.055, 1], WindowWidth=[0.04, 1]))
    assert levels.ravel()[3:9].tolist() == pytest.approx([0, 32, 96, 160, 224, 255], abs=1)


def test_a_modality_table_gives_the_values(tmp_path):
    path = write_dicom(
        tmp_path / "a", np.int16([[-9, -1, 0, 1, 9]]), ModalityLUTSequence=table(-1, [70, 5, 900])
    )
    assert read_first_image(path).values[0].tolist() == [70, 70, 5, 900, 900]


def test_a_voi_table_shapes_the_display_and_leaves_the_values(tmp_path):
    path = write_dicom(tmp_path / "a", VOILUTSequence=table(1, [0, 200 * 257, 65535]))
    assert shown(path).ravel()[:5].tolist() == [0, 0, 200, 255, 255]
    assert np.array_equal(read_first_image(path).values, RAMP)


def test_a_sigmoid_window_matches_pydicom(tmp_path):
    path = write_dicom(tmp_path / "a", WindowCenter=6, WindowWidth=5, VOILUTFunction="SIGMOID")
    expected = pydicom.pixels.apply_windowing(RAMP, pydicom.dcmread(path)) / 257
    assert shown(path) == pytest.approx(expected, abs=1)


@pytest.mark.parametrize("photometric", ["RGB", "YBR_FULL", "YBR_FULL_422"])
@pytest.mark.parametrize("planar", [0, 1])
def test_colour_becomes_rgb_exactly_once(tmp_path, photometric, planar):
    stored = COLOURS if photometric == "RGB" else convert_color_space(COLOURS, "RGB", "YBR_FULL")
    if photometric == "YBR_FULL_422":
        stored, planar = stored.reshape(-1, 6)[:, [0, 3, 1, 2]], 0
    content = (np.moveaxis(stored, -1, 0) if planar else stored).tobytes()
    header = {"SamplesPerPixel": 3, "PhotometricInterpretation": photometric, "PlanarConfiguration": planar}
    assert shown(write_dicom(tmp_path / "a", COLOURS, PixelData=content, **header)) == pytest.approx(
        COLOURS.astype(int), abs=1
    )


def test_deep_colour_keeps_its_values_and_is_shown_in_eight_bits(tmp_path):
    deep = COLOURS * np.uint16(257)
    image = read_first_image(
        write_dicom(tmp_path / "a", deep, SamplesPerPixel=3, PhotometricInterpretation="RGB")
    )
    assert np.array_equal(image.samples, deep)
    assert np.array_equal(to_display(image), COLOURS)


@pytest.mark.parametrize("scale", [1, 257])
def test_a_palette_is_applied(tmp_path, scale):
    palette = {}
    for name, entries in (("Red", [255, 0]), ("Green", [10, 20]), ("Blue", [0, 90])):
        palette[f"{name}PaletteColorLookupTableDescriptor"] = [2, 0, 16]
        palette[f"{name}PaletteColorLookupTableData"] = (np.uint16(entries) * scale).tobytes()
    path = write_dicom(
        tmp_path / "a", np.uint8([[1, 0]]), PhotometricInterpretation="PALETTE COLOR", **palette
    )
    assert shown(path).tolist() == [[[0, 20, 90], [255, 10, 0]]]


@pytest.mark.parametrize(
    "header",
    [
        {"PixelSpacing": [4, 1.5]},
        {"PixelSpacing": None, "ImagerPixelSpacing": [4, 1.5]},
        {"PixelSpacing": None, "PixelAspectRatio": [8, 3]},
    ],
)
def test_non_square_pixels_keep_their_shape(tmp_path, header):
    height, width = read_first_image(write_dicom(tmp_path / "a", **header)).pixel_shape
    assert height / width == pytest.approx(8 / 3)


def test_an_absurd_pixel_shape_is_ignored(tmp_path):
    path = write_dicom(tmp_path / "a", PixelSpacing=None, PixelAspectRatio=[10**9, 1])
    assert read_first_image(path).pixel_shape == (1, 1)


@pytest.mark.parametrize(
    ("compress", "words"), [(True, "does not say how"), (False, "private or unknown.* not supported")]
)
def test_pixels_in_an_unstated_or_private_encoding_are_never_taken_as_plain(tmp_path, compress, words):
    dataset = dataset_of()
    if compress:
        dataset.compress(uid.RLELossless)
    content = save(dataset, tmp_path / "a").read_bytes()
    claimed = b"1.2.840.10008.1.2.1" if compress else b"1.2.840.113619.5.2\0"
    (tmp_path / "a").write_bytes(content.replace(dataset.file_meta.TransferSyntaxUID.encode(), claimed))
    with pytest.raises(UnreadableFile, match=words):
        read_first_image(tmp_path / "a")
