- id: skillwright-check
  name: skillwright check
  description: Lint the skills, and validate the builds, that hold a changed file.
  entry: skillwright check --changed
  language: golang
  # One process sees all the files, and so checks each skill once.
  require_serial: true
