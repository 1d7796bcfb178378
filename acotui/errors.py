"""Failures that are the user's to read: one line each, and never a traceback."""


class AcotuiError(Exception):
    """Anything acotui refuses or fails to do."""

    exit_code = 1


class InputError(AcotuiError, ValueError):
    """A file, option or device name that cannot be used."""

    exit_code = 2


class DownloadError(AcotuiError):
    """An instance could not be fetched."""


class DeviceError(AcotuiError):
    """A device or its driver failed."""


class WrongAnswerError(DeviceError):
    """A device's answer failed the host's check."""
