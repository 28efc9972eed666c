"""PBD Viewer: pathological brain detection in MR images."""

__version__ = "0.7.0"

DISCLAIMER = "For research and teaching. Not a medical device."
