import numpy as np
import pytest
from matplotlib import colormaps

from pbd_viewer.core.detection.headers import header_objection
from pbd_viewer.core.detection.scope import is_coloured, picture_objection
from pbd_viewer.core.images.image import Image, from_rgb
from pbd_viewer.core.images.series import Acquisition, Geometry, Series


def series(description="", modality="MR", format="dicom", **acquisition):
    return Series(
        "key", "uid", format, modality, "axial", description, (), acquisition=Acquisition(**acquisition)
    )


@pytest.mark.parametrize(
    ("header", "named"),
    [
        (series(modality="CT"), "CT"),
        (series(modality="us"), "ultrasound"),
        (series("Ax DWI 1000"), "diffusion"),
        (series("ep2d_diff_3scan_trace_ADC"), "diffusion"),
        (series(b_value=1000), "diffusion"),
        (series(sequence_name="*ep_b0"), "diffusion"),
        (series(image_type=("DERIVED", "PRIMARY", "DIFFUSION")), "diffusion"),
        (series("t2_swi3d_tra_p2"), "susceptibility"),
        (series("Ax T2* GRE"), "susceptibility"),
        (series(protocol="SWAN"), "susceptibility"),
        (series("TOF_3D_multi-slab"), "angiogram"),
        (series("localizer (axial)"), "localiser"),
        (series("AAHead_Scout_32ch_MPR_tra"), "localiser"),
        (series("3-Plane Loc SSFSE"), "localiser"),
        (series("Survey"), "localiser"),
        (series("LOC"), "localiser"),
        (series("ASSET Cal"), "localiser"),
        (series("isoDWI"), "diffusion"),
        (series("Ax GRE", scanning_sequence=("GR",), echo_time_ms=20), "susceptibility"),
        (series("t1_tir_tra", image_type=("ORIGINAL", "PRIMARY", "R", "ND")), "real-valued"),
        (series("T1 MAP"), "map"),
        (series("post perfusion"), "perfusion"),
        (series(body_part="KNEE"), "knee"),
    ],
)
def test_the_header_names_what_is_out_of_scope(header, named):
    assert named in header_objection(header)


@pytest.mark.parametrize(
    "header",
    [
        series("t2_tse_tra"),
        series("T1 +C tumour localization"),
        series("AX FLAIR stereotactic localizer"),
        series("AX T1 POST PERFUSION"),
        series("T1W_FFE", scanning_sequence=("GR",), echo_time_ms=4.6),
        series("T2 GraSE", scanning_sequence=("SE", "GR"), echo_time_ms=100),
        series("T2W_TSE", image_type=("ORIGINAL", "PRIMARY", "M_SE", "M", "SE")),
        series("Ax FLAIR diffuse glioma"),
        series("T2 TSE", b_value=0, scanning_sequence=("SE",)),
        series("Ax T2", protocol="Brain with DWI and MRA"),
        series("T1 post", body_part="HEADNECK"),
        series("Brain T2", body_part="ABDOMEN"),
        series("before-dwi.png", modality="", format="picture"),
    ],
)
def test_ordinary_brain_series_pass_the_header_check(header):
    assert header_objection(header) is None


def test_a_slices_own_geometry_gives_its_plane():
    coronal = Geometry((0, 0, 0), (1, 0, 0), (0, 0, -1))
    assert "coronal" in picture_objection(Image(np.zeros((64, 64)), geometry=coronal))


@pytest.mark.parametrize("name", ["jet", "hot", "viridis"])
def test_colour_maps_are_declined(healthy, name):
    rgb = colormaps[name](healthy.values / healthy.values.max(), bytes=True)[..., :3]
    assert is_coloured(from_rgb(rgb), None)


def test_a_tint_and_a_red_arrow_do_not_make_a_colour_map(healthy):
    rgb = (healthy.values[..., None] / healthy.values.max() * (225, 235, 255)).astype(np.uint8)
    rgb[100:104, 60:120] = 255, 0, 0
    assert not is_coloured(from_rgb(rgb), None)
