"""An id, without what spreadsheets add to it: `17850.0`, `17,850`, `'017850` and `="017850"`."""

from retail_lake.notation.text import FULL_WIDTH, NARROW, SPACES, Rewrite, rewrite

_GAP = "[,\u00a0\u202f]"
UNDRESSING: tuple[Rewrite, ...] = (
    (r"""^(?:'?([0-9]+)[.,]00?|="(.+)"|'(.+))$""", "$1$2$3"),
    (rf"^([1-9][0-9]{{0,2}}){_GAP}([0-9]{{3}})(?:{_GAP}([0-9]{{3}}))?(?:{_GAP}([0-9]{{3}}))?(?:[.]00?)?$", "$1$2$3$4"),
)
_NARROWING = str.maketrans(FULL_WIDTH, NARROW)


def as_id(text: str) -> str:
    """As silver has it."""
    text = text.strip(SPACES)
    return (text if text.isascii() and text.isalnum() else rewrite(text.translate(_NARROWING), UNDRESSING)).upper()
