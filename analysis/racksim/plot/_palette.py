"""Colours that stay apart under the common kinds of colour blindness."""

# Okabe and Ito's, without the yellow that is lost on white.
LINES = ("#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00", "#56B4E9", "#000000")
DASHES = ("-", "--", ":", "-.")

GOOD = LINES[0]
BAD = LINES[1]
INK = "#333333"
MUTED = "#888888"
FAINT = "#DDDDDD"

# Paul Tol's muted scheme, and two neutrals. Work is blue and green; waits are warm.
CAUSES = {
    "compute": "#332288",
    "memory": "#88CCEE",
    "fabric": "#117733",
    "host": "#BBBBBB",
    "interference": "#44AA99",
    "queue": "#DDCC77",
    "kv_cache": "#882255",
    "congestion": "#999933",
    "throttle": "#CC6677",
    "fault": "#222222",
    "retry": "#AA4499",
}


def line_style(index: int) -> tuple[str, str]:
    """A colour, and dashes that change when the colours run out."""
    return LINES[index % len(LINES)], DASHES[index // len(LINES) % len(DASHES)]


def girth(index: int, count: int) -> float:
    """Earlier lines are wider, so that they still show where a later one lies on them."""
    return 1 + 0.8 * (count - 1 - index) / max(1, count - 1)


MOST_LINES = len(LINES) * len(DASHES)
