# The hooks run the programs in .venv, so their versions are those of constraints.txt. See CONTRIBUTING.md.
repos:
  - repo: local
    hooks:
      - id: ruff-check
        name: ruff check
        entry: .venv/bin/ruff check --force-exclude
        language: system
        types_or: [python, pyi]
        require_serial: true
      - id: ruff-format
        name: ruff format
        entry: .venv/bin/ruff format --force-exclude
        language: system
        types_or: [python, pyi, markdown]
        require_serial: true
      - id: mypy
        name: mypy
        entry: .venv/bin/mypy
        language: system
        files: ^((engine|app)/.*\.pyi?|run\.py|pyproject\.toml|constraints\.txt)$
        pass_filenames: false # A change in one module can break the types of another.
