# Linters for Python, kept apart because mypy does not run on every Python that lit does.
name: lockstep-lint
channels:
  - conda-forge
dependencies:
  - ruff
  - mypy
