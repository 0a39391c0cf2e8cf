"""How input files are read. Light enough for the command line's help to import."""

from dataclasses import dataclass

from kb.errors import InputError

INPUT_FORMATS = ("txt", "jsonl", "csv")


@dataclass(frozen=True)
class Reading:
    """`input_format` overrides a named file's extension. `keep` names fields for the output."""

    input_format: str | None = None
    text_field: str = "text"
    keep: tuple[str, ...] = ()
    encoding: str = "utf-8"

    def __post_init__(self) -> None:
        keep = (self.keep,) if isinstance(self.keep, str) else tuple(self.keep)
        object.__setattr__(self, "keep", keep)
        if self.input_format not in (None, *INPUT_FORMATS):
            formats = ", ".join(INPUT_FORMATS)
            raise InputError(f"input-format must be one of {formats}, not {self.input_format!r}.")
