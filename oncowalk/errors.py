"""The exceptions that oncowalk raises on purpose.

Each message is one or two lines that name the cause and the remedy; the CLI prints it as it is.
"""


class OncowalkError(Exception):
    """The root of the tree: catch this to catch them all."""


class InputError(OncowalkError):
    """A file, name or option cannot be used as given."""


class MissingDataError(OncowalkError):
    """What is loaded is not enough for what was asked."""


class ConvergenceError(OncowalkError):
    """An iteration reached its cap without converging."""


class ResourceError(OncowalkError):
    """The machine has too little memory or disk for the work."""


class DownloadError(OncowalkError):
    """A file could not be downloaded whole."""


class ServerError(OncowalkError):
    """Neo4j cannot be started, reached or trusted with this workspace."""


class BusyError(ServerError):
    """Another command is changing the database."""


class QueryError(OncowalkError):
    """Neo4j refused or stopped a user's Cypher."""


class ForbiddenError(OncowalkError):
    """The service does not let its readers do or see this."""
