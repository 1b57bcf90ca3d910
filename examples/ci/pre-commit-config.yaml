# Copy this to .pre-commit-config.yaml, and pin it with `pre-commit autoupdate`.
repos:
  - repo: https://github.com/skillwright/skillwright
    rev: main
    hooks:
      - id: skillwright-check
