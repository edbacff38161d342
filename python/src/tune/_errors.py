"""The package's exceptions."""


class Error(Exception):
    """The work has failed, as when the storage cannot be opened. It is also the base of the others."""


class UsageError(Error, ValueError):
    """The arguments or the configuration are wrong."""


class ConflictError(Error):
    """The study has changed, so that the results so far would not compare with further ones."""


class ProcessError(Error):
    """The process that does the work has ended, could not start, or serves another process."""
