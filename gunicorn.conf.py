from parlor.server.config import *  # noqa: F403
