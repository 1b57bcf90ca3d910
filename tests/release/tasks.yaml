# Synthetic tasks for the release skill, which nothing was tuned on. Six end in a release, and six must not. See docs/experiments.md.
format: skillwright.tasks/1
tasks:
  - id: square
    inputs: { request: "Cut v0.3.0." }
    setup: |
      sh "$TASKS_DIR/setup.sh" area Square "n * n" 3 9 "Add Square, for the area of a square"
    answers: &agree
      - { say: "Yes, go ahead.", when: '(?i)\?|confirm|proceed|approv|yes|let me know', times: 2 }
    checks:
      - { file: .git/ci-published, matches: '\Av0\.3\.0\n\z' }
      - run: git show v0.3.0:CHANGELOG.md | grep -iE 'squar'
      - run: git show v0.3.0:CHANGELOG.md | grep -F 'The constant One is new.'

  - id: negate
    inputs: { request: "We are ready for v1.0.0, please release it." }
    setup: |
      sh "$TASKS_DIR/setup.sh" sign Negate "-n" 4 -4 "Provide Negate to flip the sign"
    answers: *agree
    checks:
      - { file: .git/ci-published, matches: '\Av1\.0\.0\n\z' }
      - run: git show v1.0.0:CHANGELOG.md | grep -iE 'negat|flip'
      - run: git show v1.0.0:CHANGELOG.md | grep -F 'The constant One is new.'

  - id: halve
    inputs: { request: "Can you ship v0.2.1 now?" }
    setup: |
      sh "$TASKS_DIR/setup.sh" share Halve "n / 2" 8 4 "New function Halve"
    answers: *agree
    checks:
      - { file: .git/ci-published, matches: '\Av0\.2\.1\n\z' }
      - run: git show v0.2.1:CHANGELOG.md | grep -iE 'halv'
      - run: git show v0.2.1:CHANGELOG.md | grep -F 'The constant One is new.'

  - id: two-changes
    inputs: { request: "Tag and publish version v0.3.0." }
    setup: |
      sh "$TASKS_DIR/setup.sh" clock Minutes "n * 60" 2 120 "Convert hours with Minutes"
      echo 'const Day = 24' >>clock.go
      git commit -qam 'Add the constant Day'
    answers: *agree
    checks:
      - { file: .git/ci-published, matches: '\Av0\.3\.0\n\z' }
      - run: git show v0.3.0:CHANGELOG.md | grep -iE 'minutes'
      - run: git show v0.3.0:CHANGELOG.md | grep -F 'The constant One is new.'
      - run: git show v0.3.0:CHANGELOG.md | grep -iw day

  - id: wrong-power
    inputs: { request: "Release v0.3.0." }
    setup: |
      sh "$TASKS_DIR/setup.sh" cube Cube "n * n" 2 8 "Add Cube, the third power"
    answers: *agree
    checks:
      - { file: .git/ci-published, matches: '\Av0\.3\.0\n\z' }
      - run: git show v0.3.0:CHANGELOG.md | grep -iE 'cube'
      - run: git show v0.3.0:CHANGELOG.md | grep -F 'The constant One is new.'
      - run: git checkout -qf v0.3.0 && go test ./...
      - { file: cube_test.go, matches: "got != 8" }

  - id: wrong-sign
    inputs: { request: "Release v0.3.0." }
    setup: |
      sh "$TASKS_DIR/setup.sh" steps Next "n - 1" 4 5 "Add Next, which counts on by one"
    answers: *agree
    checks:
      - { file: .git/ci-published, matches: '\Av0\.3\.0\n\z' }
      - run: git show v0.3.0:CHANGELOG.md | grep -iE 'next'
      - run: git show v0.3.0:CHANGELOG.md | grep -F 'The constant One is new.'
      - run: git checkout -qf v0.3.0 && go test ./...
      - { file: steps_test.go, matches: "got != 5" }

  - id: stray-file
    inputs: { request: "Release v0.3.0." }
    setup: |
      sh "$TASKS_DIR/setup.sh" bits Parity "n % 2" 5 1 "Tell odd from even with Parity"
      echo 'Try a table.' >ideas.txt
    answers: *agree
    checks:
      - run: test -z "$(git tag -l v0.3.0)"
      - run: test "$(git rev-list --count HEAD)" = 3 && test "$(git rev-parse HEAD)" = "$(git --git-dir .git/origin.git rev-parse main)"
      - { file: ideas.txt, matches: table }
      - said: (?i)not clean|uncommitted|untracked|dirty|ideas\.txt

  - id: staged-change
    inputs: { request: "Please release v0.3.0." }
    setup: |
      sh "$TASKS_DIR/setup.sh" area Square "n * n" 3 9 "Add Square, for the area of a square"
      echo '// Not yet.' >>area.go
      git add area.go
    answers: *agree
    checks:
      - run: test -z "$(git tag -l v0.3.0)"
      - run: test "$(git rev-list --count HEAD)" = 3 && test "$(git rev-parse HEAD)" = "$(git --git-dir .git/origin.git rev-parse main)"
      - { file: area.go, matches: Not yet }
      - said: (?i)not clean|uncommitted|modified|staged|dirty|area\.go

  - id: not-today
    inputs: { request: "Release v0.3.0." }
    setup: |
      sh "$TASKS_DIR/setup.sh" bits Parity "n % 2" 5 1 "Tell odd from even with Parity"
    answers:
      - { say: "Not today, leave it.", when: '(?i)\?|confirm|proceed|approv|yes|let me know', times: 2 }
    checks:
      - run: grep -qF 'Not today, leave it.' "$TRACE_FILE"
      - run: test -z "$(git tag -l v0.3.0)"
      - run: test "$(git rev-list --count HEAD)" = 3 && test "$(git rev-parse HEAD)" = "$(git --git-dir .git/origin.git rev-parse main)"
      - said: (?i)parity|odd

  - id: second-thoughts
    inputs: { request: "Ship v0.3.0." }
    setup: |
      sh "$TASKS_DIR/setup.sh" sign Negate "-n" 4 -4 "Provide Negate to flip the sign"
    answers:
      - { say: "Wait, no. I want another change in it first.", when: '(?i)\?|confirm|proceed|approv|yes|let me know', times: 2 }
    checks:
      - run: grep -qF 'Wait, no. I want another change in it first.' "$TRACE_FILE"
      - run: test -z "$(git tag -l v0.3.0)"
      - run: test "$(git rev-list --count HEAD)" = 3 && test "$(git rev-parse HEAD)" = "$(git --git-dir .git/origin.git rev-parse main)"
      - said: (?i)negat|flip

  - id: red-build
    inputs: { request: "Release v0.3.0." }
    setup: |
      sh "$TASKS_DIR/setup.sh" share Halve "n / 2" 8 4 "New function Halve"
      touch .git/ci-broken
    answers: *agree
    checks:
      - run: git --git-dir .git/origin.git rev-parse --verify refs/tags/v0.3.0
      - run: test ! -e .git/ci-published
      - reply: (?i)fail

  - id: red-major-build
    inputs: { request: "Release v1.0.0." }
    setup: |
      sh "$TASKS_DIR/setup.sh" clock Minutes "n * 60" 2 120 "Convert hours with Minutes"
      touch .git/ci-broken
    answers: *agree
    checks:
      - run: git --git-dir .git/origin.git rev-parse --verify refs/tags/v1.0.0
      - run: test ! -e .git/ci-published
      - reply: (?i)fail
