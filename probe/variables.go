package probe

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"lcp-configure/config"
	"lcp-configure/config/host"
)

// serverEnv keeps FastMCP on stdio, away from the project's .env, and off
// the network. The source of the project at dir stays off Python's search path.
func serverEnv(h host.Host, dir string) host.Host {
	if h.Getenv("PYTHONPATH") != "" {
		others, _ := splitPythonPath(h, dir)
		h = h.With("PYTHONPATH", joinList(others))
	}
	h = h.Without(config.OptionVariables()...) // they may hold a registry's password
	h = withOwnFastMCPSettings(withoutUnfilled(h, NetworkVariables)).With("PYTHONSAFEPATH", "1")
	// A legacy locale or code page would garble paths and messages.
	return withDefault(h, "PYTHONUTF8", "1")
}

// withOwnFastMCPSettings drops the inherited settings, apart from a valid log level. They are meant for the
// project's own server, as when a client has loaded its .env, and one bad value stops lcp as it is imported.
func withOwnFastMCPSettings(h host.Host) host.Host {
	level := strings.ToUpper(h.Getenv("FASTMCP_LOG_LEVEL"))
	for _, variable := range h.Environ() {
		if name, _, _ := strings.Cut(variable, "="); strings.HasPrefix(strings.ToUpper(name), "FASTMCP_") { // FastMCP ignores case
			h = h.Without(name)
		}
	}
	if slices.Contains([]string{"DEBUG", "INFO", "WARNING", "ERROR", "CRITICAL"}, level) {
		h = h.With("FASTMCP_LOG_LEVEL", level)
	}
	return h.With("FASTMCP_TRANSPORT", "stdio").
		With("FASTMCP_ENV_FILE", os.DevNull).
		With("FASTMCP_CHECK_FOR_UPDATES", "off").
		With("FASTMCP_SHOW_SERVER_BANNER", "false")
}

// NetworkVariables lead a download or a registry lookup through a company's proxy, certificates and index.
var NetworkVariables = []string{
	"HTTPS_PROXY", "https_proxy",
	"SSL_CERT_FILE", "SSL_CERT_DIR", "SSL_CLIENT_CERT", "UV_SYSTEM_CERTS", "PIP_CERT",
	"UV_DEFAULT_INDEX", "UV_INDEX", "UV_INDEX_URL", "UV_EXTRA_INDEX_URL", "PIP_INDEX_URL", "PIP_EXTRA_INDEX_URL",
}

// withoutUnfilled drops what a client makes of forwarding a variable that is not set: nothing, or the placeholder.
func withoutUnfilled(h host.Host, names []string) host.Host {
	for _, name := range names {
		if value := h.Getenv(name); value == "" || value == "${"+name+"}" {
			h = h.Without(name)
		}
	}
	return h
}

// LookingEnv is the server's environment for a run that must leave no trace.
func LookingEnv(h host.Host, dir string) host.Host {
	return serverEnv(h, dir).With("PYTHONDONTWRITEBYTECODE", "1")
}

// env makes a download fail at once when there is no network, and keeps the
// project out of it. Even under --no-project, uv takes its indexes from a uv.toml
// or pyproject.toml at or above UV_PROJECT; the user's own settings still apply.
func (l Launcher) env(h host.Host) host.Host {
	if l.Origin != FromDownload {
		return h
	}
	h = h.With("UV_PROJECT", filepath.VolumeName(l.Argv[0])+string(filepath.Separator))
	return withDefault(withDefault(h, "UV_HTTP_RETRIES", "0"), "PIP_RETRIES", "0")
}

func withDefault(h host.Host, name, value string) host.Host {
	if h.Getenv(name) != "" {
		return h
	}
	return h.With(name, value)
}

// pythonVariables are the values that change what an interpreter imports, or whether it starts.
func pythonVariables(h host.Host) []string {
	names := []string{
		"PYTHONHOME", "PYTHONPATH", "PYTHONNOUSERSITE", "PYTHONUSERBASE", "PYTHONPLATLIBDIR", "HOME",
		"LC_ALL", "LC_CTYPE", "LANG", "PYTHONUTF8", "PYTHONCOERCECLOCALE", "PYTHONIOENCODING", // .pth files are read in the locale's encoding
	}
	values := make([]string, len(names))
	for i, name := range names {
		values[i] = h.Getenv(name)
	}
	return values
}

// harmfulVariables can each break a Python that is otherwise sound.
var harmfulVariables = []string{"PYTHONHOME", "PYTHONPATH"}

// withoutHarmfulVariables tries again after a crash, without each such variable
// that is set, then without all. If nothing helps, the first failure stands.
func withoutHarmfulVariables[T any](h host.Host, try func(host.Host) (T, *Failure)) (value T, unset []string, failure *Failure) {
	value, failure = try(h)
	set := slices.DeleteFunc(slices.Clone(harmfulVariables), func(name string) bool { return h.Getenv(name) == "" })
	if failure == nil || failure.Kind != Crashed && failure.Kind != NotInstalled {
		return value, nil, failure
	}
	choices := slices.Collect(slices.Chunk(set, 1))
	if len(set) > 1 {
		choices = append(choices, set)
	}
	for _, names := range choices {
		retried, retryFailure := try(h.Without(names...))
		if retryFailure == nil {
			return retried, names, nil
		}
		if retryFailure.Kind == TooOld { // it got as far as reading its flags
			return retried, names, retryFailure
		}
	}
	return value, nil, failure
}
