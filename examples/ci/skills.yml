# Copy this to .github/workflows/skills.yml.
name: Skills

on:
  pull_request:
  push:
    branches: [main]

permissions:
  contents: read
  security-events: write

jobs:
  skills:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-go@v6
        with:
          go-version: "1.26"
          cache: false
      - run: go install github.com/skillwright/skillwright/cmd/skillwright@latest

      - name: Lint the skills
        run: skillwright check .claude/skills --sarif reports/check.sarif
      - if: ${{ !cancelled() && hashFiles('reports/check.sarif') != '' }}
        uses: github/codeql-action/upload-sarif@v4
        with:
          sarif_file: reports/check.sarif
          category: skillwright-check

      - name: Replay the recorded runs
        run: |
          skillwright build .claude/skills/release -o build/release
          skillwright replay build/release runs/release --sarif reports/replay.sarif
      - if: ${{ !cancelled() && hashFiles('reports/replay.sarif') != '' }}
        uses: github/codeql-action/upload-sarif@v4
        with:
          sarif_file: reports/replay.sarif
          category: skillwright-replay-release
