package operation

import "strings"

const testWords = "test tests runtests e2e pytest unittest jest vitest mocha tox nox rspec phpunit ctest gotestsum nextest bats"

// What is known of command-line programs.
var (
	wrappers = set("sudo env time timeout nice nohup command exec xargs npx bunx uvx stdbuf xvfb-run cross-env")
	runners  = set("uv run, poetry run, pipenv run, pdm run, hatch run, conda run, coverage run, bundle exec, pnpm exec, pnpm dlx, yarn dlx, npm exec")
	shells   = set("sh bash zsh dash")
	// keywords start a construct of the shell's own, and not a command.
	keywords = set(`if then elif else fi for select while until do done case esac function time coproc let declare local
		export readonly typeset nameref`)

	interpreters     = set("python node ruby perl php tsx ts-node pwsh Rscript source .")
	scriptExtensions = set(".sh .bash .py .js .mjs .cjs .ts .rb .pl .php .ps1 .R")
	buildTools       = set("make mvn gradle")
	packageManagers  = set("npm pnpm yarn bun")

	// valueFlags take the next word as their value, which is therefore no subcommand.
	valueFlags = set(`-C -c -F -R -W -X -f -n -u -w -pl --git-dir --work-tree --repo --prefix --cwd --dir --directory --filter
		--workspace --with --extra --group --package --python --project --namespace --context --profile --file --env-file`)
	listFlags = set("-l --list --contains --merged --no-merged --points-at --sort --show-current")

	// groups have commands of two words, such as `gh pr create`.
	groups = set(`gh, glab, az, aws, gcloud, npm run, npm run-script, pnpm run, yarn run, bun run, go mod, go work, go tool,
		git stash, git worktree, git remote, git submodule, git bisect, docker compose, docker image, docker container,
		kubectl rollout, kubectl config, uv pip, azd env, azd auth`)

	// utilities look at files and text, and an agent uses them as it sees fit.
	utilities = set(`cat head tail less more ls tree find fd grep egrep rg ag wc sort uniq cut tr awk sed tee jq yq diff cmp
		echo printf pwd cd pushd popd which type command whoami date uname hostname file stat du df basename dirname realpath
		readlink test [ true false : sleep wait exit return read export unset env printenv ps nl od xxd seq column comm help
		sha256sum shasum md5sum glob fetch web_search bookkeeping`)

	// plainPrograms take no subcommand.
	plainPrograms = set(`rm mv cp mkdir rmdir touch chmod chown ln tar zip unzip gzip curl wget ssh scp rsync kill pkill patch open
		pytest unittest jest vitest mocha tox nox rspec phpunit mypy pyright flake8 pylint eslint tsc prettier black isort gofmt
		goimports shellcheck staticcheck govulncheck markdownlint rubocop ctest gcc cc clang psql mysql sqlite3 gotestsum bats`)

	// knownPrograms take a subcommand.
	knownPrograms = set(`git gh glab go cargo npm pnpm yarn bun deno pip uv poetry twine make just task mvn gradle dotnet swift
		docker docker-compose podman kubectl helm terraform tofu pulumi az azd aws gcloud vercel netlify flyctl brew apt apt-get
		golangci-lint goreleaser ruff pre-commit playwright cmake bazel composer bundle rake rails mix flutter systemctl alembic prisma`)

	// inspections are the subcommands of git that only look, and that an agent uses as it sees fit.
	inspections = set(`git status, git diff, git log, git show, git blame, git grep, git ls-files, git ls-remote, git ls-tree,
		git rev-parse, git rev-list, git describe, git shortlog, git reflog, git merge-base, git cat-file, git check-ignore,
		git fetch, git remote, git remote show, git remote get-url, git stash list, git worktree list, git symbolic-ref,
		git for-each-ref, go doc, go list, go env, go version`)

	glances = map[string]string{
		"git status": "git status --short",
		"git diff":   "git diff",
		"git log":    "git log --oneline --decorate -n 30",
	}

	// checks and testRunners are the words in the name of a command that judges the work, and of one that runs tests.
	checks = set(testWords + ` lint vet check checks clippy typecheck mypy pyright flake8 pylint eslint tsc shellcheck
		staticcheck govulncheck markdownlint rubocop verify validate ci`)
	testRunners = set(testWords)

	// incidentals prepare the ground. An agent needs them or not, depending on what it finds and on its own tools.
	incidentals = set(`edit, mkdir, rmdir, rm, mv, cp, touch, chmod, ln, open, kill, source, ., python, node, git add, git checkout,
		git switch, git stash, git stash pop, git restore, npm install, npm ci, pnpm install, yarn install, pip install,
		gh auth login, bun, uv sync, uv pip install, poetry install, bundle install, go mod download`)

	writingCommands = set(`edit, rm, mv, cp, mkdir, rmdir, touch, chmod, chown, ln, scp, rsync, kill, pkill, patch, git tag, git branch,
		git checkout, git switch, git stash, git pull, git rebase, git cherry-pick, git clone, git config, git clean, git rm,
		git mv, go get, go mod tidy, npm ci, npm version`)
)

// The verbs that tell reads from writes.
var (
	readVerbs = set(`get list find search read fetch lookup look query show view describe inspect check count calculate compute
		think status retrieve browse scan preview estimate validate verify compare summarize analyze is has can ls logs diff
		info whoami plan locate identify authenticate`)
	writeVerbs = set(`create add insert update modify edit change set write put post patch delete remove cancel send submit
		schedule transfer publish push commit merge deploy apply
		install uninstall upload reset revert restore rollback enable disable start stop restart suspend resume assign approve
		reject close archive rename move append share invite grant revoke release issue save destroy drop promote notify toggle
		bump init provision purge register replace reply`)
)

// set splits a list at its commas or, if it has none, at white space.
func set(list string) map[string]bool {
	items := strings.Fields(list)
	if strings.Contains(list, ",") {
		items = strings.Split(list, ",")
	}
	members := make(map[string]bool, len(items))
	for _, item := range items {
		members[strings.TrimSpace(item)] = true
	}
	return members
}

// What is known of the names in tools' names and results.
var (
	// envelopeFields say how a call went, beside the record that it returns.
	envelopeFields = set("ok success status code status_code message error type")
	// viewNouns end the name of a tool that shows one of nounVerbs: release_info releases nothing.
	viewNouns = set("details info record history status")
	// nounVerbs are the verbs that are as often nouns.
	nounVerbs = set("issue release commit change post transfer schedule patch deploy archive merge")
)
