package sandbox

import (
	"cmp"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
)

// prefixParts are what a toolchain keeps beside its folder of programs.
// The folder above is not opened whole, since it may hold keys, as ~/.cargo does.
var prefixParts = []string{
	"lib", "lib64", "libexec", "include", "share", "ssl", "conf", "pyvenv.cfg",
	"pkg", "src", "go.env", "VERSION", // Go
	"versions", "version", "plugins", "pyenv.d", "rbenv.d", "installs", // version managers
}

// stores are where toolchains keep programs and packages under the home
// folder, and the variable that leads there from another home, if one is needed.
var stores = []struct{ variable, path string }{
	{"GOMODCACHE", "go/pkg/mod"},
	{"RUSTUP_HOME", ".rustup"},
	{"", ".local/lib"},
	{"", ".local/share/uv/python"},
	{"", ".local/share/uv/tools"},
	{"", ".local/share/pipx/venvs"},
}

// toolchains returns the paths that the programs on PATH need to read, and the variables by which they find them.
func toolchains(home string) (paths, env []string) {
	local := filepath.Join(home, ".local")
	for _, dir := range filepath.SplitList(os.Getenv("PATH")) {
		if !filepath.IsAbs(dir) {
			continue
		}
		paths = append(paths, dir)
		prefix, base := filepath.Dir(Resolve(dir)), filepath.Base(dir)
		// What lies beside ~/bin and ~/.local/bin is the user's own.
		if (base == "bin" || base == "shims") && prefix != home && prefix != local {
			for _, part := range prefixParts {
				paths = append(paths, filepath.Join(prefix, part))
			}
		}
	}
	for _, store := range stores {
		dir := cmp.Or(os.Getenv(store.variable), filepath.Join(home, store.path))
		if _, err := os.Stat(dir); err != nil || !filepath.IsAbs(dir) {
			continue
		}
		if paths = append(paths, dir); store.variable != "" {
			env = append(env, store.variable+"="+dir)
		}
	}
	return paths, append(env, "PYTHONUSERBASE="+local)
}

// gitIdentity is the user's name and address, as a git configuration. The real one stays closed, since it may hold tokens.
var gitIdentity = sync.OnceValue(func() string {
	// Without git, or without an identity, there is none to lend.
	out, _ := exec.Command("git", "config", "--global", "--includes", "--get-regexp", `^user\.(name|email)$`).Output()
	config, escape := "[user]\n", strings.NewReplacer(`\`, `\\`, `"`, `\"`)
	for line := range strings.Lines(string(out)) {
		key, value, _ := strings.Cut(strings.TrimSpace(line), " ")
		config += strings.TrimPrefix(key, "user.") + ` = "` + escape.Replace(value) + "\"\n"
	}
	return config
})

// lendGitIdentity lets git commit under the user's name from another home.
func lendGitIdentity(home string) error {
	return os.WriteFile(filepath.Join(home, ".gitconfig"), []byte(gitIdentity()), 0o600)
}
