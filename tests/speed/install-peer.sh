#!/bin/sh
# Installs skills-ref, the peer of BenchmarkSkillsRef, into the user's cache.
set -eu
dir=${SKILLWRIGHT_SKILLS_REF:-$HOME/.cache/skillwright/skills-ref}
[ -x "$dir/bin/agentskills" ] && exit
python3 -m venv "$dir"
"$dir/bin/pip" install --quiet --disable-pip-version-check skills-ref==0.1.1
