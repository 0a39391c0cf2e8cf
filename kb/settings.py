"""How seeds are expanded. The CLI, the Python API and the workbench share these defaults."""

from dataclasses import dataclass

from kb.errors import InputError, LimitError

MAX_DEPTH = 6
MAX_TOP = 1000


@dataclass(frozen=True)
class Settings:
    """`base` names the bases to use (none means all); `top` is each base's K for each template."""

    base: tuple[str, ...] = ()
    depth: int = 2
    top: int = 100
    min_confidence: float = 0.5
    plain: bool = False

    def __post_init__(self) -> None:
        names = (self.base,) if isinstance(self.base, str) else tuple(self.base or ())
        object.__setattr__(self, "base", names)
        for name, value, most in (("depth", self.depth, MAX_DEPTH), ("top", self.top, MAX_TOP)):
            if not isinstance(value, int) or not 0 <= value <= most:
                raise LimitError(f"{name} must be a whole number from 0 to {most}, not {value!r}.")
        if not 0 <= self.min_confidence <= 1:
            raise InputError(f"min-confidence must lie from 0 to 1, not {self.min_confidence}.")
