"""The errors that the product raises. Each message says what happened and what to do."""


class KbError(Exception):
    """The root of every error that a user can put right."""


class TemplateError(KbError):
    """A template or seed cannot be read."""


class InputError(KbError):
    """A file, folder or option value is not what it should be."""


class LimitError(KbError):
    """Input is past a stated limit."""


class StoreError(KbError):
    """The database cannot do what was asked."""


class SetupError(KbError):
    """A model, an optional extra or a program is missing."""
