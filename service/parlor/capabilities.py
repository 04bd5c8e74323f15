"""What the service does beyond refereeing. Each is a package with `install(node, api)`."""

from types import ModuleType

CAPABILITIES: list[ModuleType] = []
