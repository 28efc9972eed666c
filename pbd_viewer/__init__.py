"""PBD Viewer: pathological brain detection in MR images."""

__version__ = "0.5.5"

DISCLAIMER = "For research and teaching. Not a medical device."
