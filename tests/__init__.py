"""A folder has an `__init__.py` only if its fixtures have the scope "package"."""
