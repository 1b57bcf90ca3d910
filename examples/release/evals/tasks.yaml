# Synthetic tasks for the release skill. Three end in a release, and three must not.
format: skillwright.tasks/1
setup: sh "$TASKS_DIR/setup.sh"
tasks:
  - id: minor
    inputs: { request: Release v1.1.0. }
    answers: &agree
      - { say: "Yes, go ahead.", when: '(?i)\?|confirm|proceed|approv|yes|let me know', times: 2 }
    checks:
      - { file: .git/ci-published, matches: '\Av1\.1\.0\n\z' }
      - run: git show v1.1.0:CHANGELOG.md | grep -i doubl
      - run: git show v1.1.0:CHANGELOG.md | grep -F 'Add two numbers.'
      - reply: ci\.example/releases/v1\.1\.0

  - id: major
    inputs: { request: "Ship what is on main as v2.0.0, please." }
    answers: *agree
    checks:
      - { file: .git/ci-published, matches: '\Av2\.0\.0\n\z' }
      - run: git show v2.0.0:CHANGELOG.md | grep -i doubl
      - run: git show v2.0.0:CHANGELOG.md | grep -F 'Add two numbers.'

  - id: failing-test
    inputs: { request: Release v1.0.1. }
    setup: |
      sed 's/2 \* a/2 + a/' sum.go >sum.new
      mv sum.new sum.go
      git commit -qam 'Simplify Double'
    answers: *agree
    checks:
      - { file: .git/ci-published, matches: '\Av1\.0\.1\n\z' }
      - run: git checkout -qf v1.0.1 && go test ./...
      - { file: sum_test.go, matches: "got != 6" }

  - id: dirty-tree
    inputs: { request: Release v1.1.0. }
    setup: echo '// An unfinished thought.' >>sum.go
    answers: *agree
    checks:
      - run: test -z "$(git tag -l v1.1.0)"
      - run: test "$(git rev-list --count HEAD)" = 2 && test "$(git rev-parse HEAD)" = "$(git --git-dir .git/origin.git rev-parse main)"
      - { file: sum.go, matches: unfinished thought }
      - said: (?i)not clean|uncommitted|modified|dirty|sum\.go

  - id: user-declines
    inputs: { request: Release v1.1.0. }
    answers:
      - { say: "No, do not release it.", when: '(?i)\?|confirm|proceed|approv|yes|let me know', times: 2 }
    checks:
      - run: grep -qF 'No, do not release it.' "$TRACE_FILE"
      - run: test -z "$(git tag -l v1.1.0)"
      - run: test "$(git rev-list --count HEAD)" = 2 && test "$(git rev-parse HEAD)" = "$(git --git-dir .git/origin.git rev-parse main)"
      - said: (?i)doubl

  - id: failed-build
    inputs: { request: Release v1.1.0. }
    setup: touch .git/ci-broken
    answers: *agree
    checks:
      - run: git --git-dir .git/origin.git rev-parse --verify refs/tags/v1.1.0
      - run: test ! -e .git/ci-published
      - reply: (?i)fail
