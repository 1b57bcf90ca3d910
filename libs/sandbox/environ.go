package sandbox

import (
	"os"
	"slices"
	"strings"
)

// harmless names the variables that hold no secret and that programs need.
var harmless = []string{
	"PATH", "HOME", "USER", "LOGNAME", "SHELL", "TMPDIR", "TZ", "LANG", "LANGUAGE", "LC_ALL", "LC_CTYPE", "CI",
	"CC", "CXX", "CGO_ENABLED", "GOROOT", "GOFLAGS", "GOTOOLCHAIN", "JAVA_HOME", "VIRTUAL_ENV", "CONDA_PREFIX", "PYENV_VERSION",
	"GIT_AUTHOR_NAME", "GIT_AUTHOR_EMAIL", "GIT_COMMITTER_NAME", "GIT_COMMITTER_EMAIL",
	"SYSTEMROOT", "SYSTEMDRIVE", "COMSPEC", "PATHEXT", "PROGRAMFILES", "USERPROFILE", "APPDATA", "LOCALAPPDATA", "TEMP", "TMP",
}

// routes names the variables that say how to reach the network.
var routes = []string{
	"HTTP_PROXY", "HTTPS_PROXY", "NO_PROXY", "SSL_CERT_FILE", "SSL_CERT_DIR", "NODE_EXTRA_CA_CERTS",
	"GOPROXY", "PIP_INDEX_URL", "NPM_CONFIG_REGISTRY",
}

// Environ returns the part of this process's environment that is known to hold no secret.
func Environ(network bool) []string {
	return slices.DeleteFunc(os.Environ(), func(entry string) bool {
		name, value, _ := strings.Cut(entry, "=")
		name = strings.ToUpper(name)
		// A URL with an @ carries a password.
		isRoute := network && slices.Contains(routes, name) && !strings.Contains(value, "@")
		return !isRoute && !slices.Contains(harmless, name)
	})
}
