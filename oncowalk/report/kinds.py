"""The classes of alteration that figures tell apart, and their colours."""

from oncowalk.model import AlterationKind as Kind

# Where a patient has several in one gene, the oncoprint draws the last of each layer.
VARIANTS = {
    "Altered": [Kind.UNSPECIFIED],
    "Missense": [Kind.MISSENSE],
    "In-frame": [Kind.INFRAME],
    "Truncating": [Kind.NONSENSE, Kind.FRAMESHIFT, Kind.SPLICE, Kind.NONSTOP, Kind.START_LOST],
    "Fusion": [Kind.FUSION],
}
COPY_NUMBER = {"Amplified": [Kind.AMPLIFICATION], "Deleted": [Kind.DELETION]}
KIND_COLORS = {
    "Altered": "#2f6690",
    "Missense": "#2a9d6f",
    "In-frame": "#b5832d",
    "Truncating": "#20242b",
    "Fusion": "#8e4fc9",
    "Amplified": "#e2574c",
    "Deleted": "#4f8fe0",
}
