package doctor

import (
	"context"
	"errors"
	"fmt"
	"net/url"
	"slices"
	"strings"

	"lcp-configure/config"
)

func init() {
	register(ofFile, checkRegistryForm)
	register(aside, checkRegistry)
}

var (
	registryUnusable    = TopicRegistry.define("registry-unusable", Warning, "lcp cannot use the registry's URL: it takes plain http or https, with no password and no query.")
	registryGitHub      = TopicRegistry.define("registry-github-page", Warning, "The registry's URL is a GitHub page in place of the raw address.")
	registryUnreachable = TopicRegistry.define("registry-unreachable", Warning, "The registry does not answer, or answers with an error.")
	registryNeedsLogin  = TopicRegistry.define("registry-needs-login", Warning, "The registry asks for credentials, which lcp cannot send.")
	registryLayout      = TopicRegistry.define("registry-wrong-layout", Warning, "The address answers, but not with a registry's files.")
	registryUnconfirmed = TopicRegistry.define("registry-unconfirmed", Info, "The registry answers, but holds none of the packages asked for, so its layout is not confirmed.")
	registrySupplies    = TopicRegistry.define("library-from-registry", Info, "The library is not installed, and the registry supplies it.", registryUnconfirmed)
	registryHides       = TopicRegistry.define("registry-hides-broken-scan", Error, "The library's scan fails and the registry answers in its place, perhaps with another version.", registryUnconfirmed)
)

// registry is the one that lcp would use; empty if there is none.
func (e *exam) registry() string {
	if len(e.Settings.Registries) == 0 || e.ConfigProblem() != nil {
		return ""
	}
	return e.Settings.Registries[0]
}

// mayRequest reports whether there is a registry worth asking.
func (e *exam) mayRequest(ctx context.Context) bool {
	return !e.options.Offline && e.registry() != "" && len(checkRegistryForm(ctx, e)) == 0
}

func checkRegistryForm(_ context.Context, e *exam) []Finding {
	given := e.registry()
	if given == "" {
		return nil
	}
	found := func(kind Kind, cause string, better ...string) []Finding {
		return []Finding{e.replaceRegistry(kind.Found("The registry "+given+" "+cause+".", ""), better...)}
	}
	address, isWeb := WebAddress(given)
	if !isWeb {
		return found(registryUnusable, "is not an http or https address, and lcp reads no other")
	}
	plain := url.URL{Scheme: address.Scheme, Host: address.Host, Path: address.Path}
	base, below, _ := strings.Cut(strings.TrimRight(plain.Path, "/")+"/", "/manifests/")
	switch raw, isPage := rawGitHub(plain); {
	case isPage:
		return found(registryGitHub, "is a GitHub page; lcp needs the address of the raw files", raw)
	case strings.Contains(given, "#"):
		return found(registryUnusable, "has a fragment, after which lcp would append its paths", plain.String())
	case base != strings.TrimRight(plain.Path, "/")+"/" && (below == "" || strings.HasPrefix(below, "python/")):
		plain.Path = base
		return found(registryLayout, "goes too deep: lcp appends /manifests/python itself", plain.String())
	}
	return nil
}

// replaceRegistry gives a finding the fix that replaces or removes the first registry, and keeps the others.
func (e *exam) replaceRegistry(f Finding, replacement ...string) Finding {
	return e.remedied(f.on(config.KeyRegistries), set(config.KeyRegistries, slices.Concat(replacement, e.Settings.Registries[1:])...))
}

// WebAddress parses an http or https URL, the only kind that lcp takes for a registry.
func WebAddress(text string) (address *url.URL, isWeb bool) {
	address, err := url.Parse(text)
	return address, err == nil && address.Host != "" && (address.Scheme == "http" || address.Scheme == "https")
}

// rawGitHub turns github.com/OWNER/REPO[/tree/REF/PATH] into the address of its files.
func rawGitHub(page url.URL) (raw string, isPage bool) {
	parts := strings.Split(strings.Trim(page.Path, "/"), "/")
	if strings.TrimPrefix(strings.ToLower(page.Host), "www.") != "github.com" || len(parts) < 2 || len(parts) > 2 && parts[2] == "raw" {
		return "", false
	}
	rest := []string{"HEAD"}
	if len(parts) > 3 {
		rest = parts[3:]
	}
	path := slices.Concat([]string{"", parts[0], strings.TrimSuffix(parts[1], ".git")}, rest)
	return (&url.URL{Scheme: "https", Host: "raw.githubusercontent.com", Path: strings.Join(path, "/")}).String(), true
}

// maxRegistryNames bounds the packages that a registry is asked for.
const maxRegistryNames = 4

// checkRegistry asks for a few likely packages, since a private registry need hold no particular one.
func checkRegistry(ctx context.Context, e *exam) []Finding {
	if !e.mayRequest(ctx) {
		return nil
	}
	names := slices.Concat(e.Settings.Preload, e.Settings.Expose)
	names = append(names[:min(len(names), maxRegistryNames-1)], "requests")
	ctx, cancel := context.WithTimeout(ctx, e.registryTimeout())
	defer cancel()
	var err error
	for _, name := range names {
		if _, err = fetchManifest(ctx, e.Host, e.registry(), name, ""); err == nil {
			return nil
		} else if !errors.Is(err, errNotHeld) {
			break
		}
	}
	subject := "The registry " + e.registry()
	var f Finding
	switch {
	case errors.Is(err, errNotHeld):
		message := fmt.Sprintf("%s answers, but holds nothing for %s. That is fine if it holds other packages, under manifests/python/<letter>/<name>/.", subject, strings.Join(names, " or "))
		return []Finding{registryUnconfirmed.Found(message, "", err.Error())}
	case errors.Is(err, errNeedsLogin):
		f = registryNeedsLogin.Found(subject+" asks for credentials, which lcp cannot send.", "", err.Error())
	case errors.Is(err, errLayout):
		f = registryLayout.Found(subject+" answers, but not with a registry's files. Correct the address, or remove it.", "", err.Error())
	default:
		f = registryUnreachable.Found(subject+" is out of reach, so only installed libraries resolve. Correct the address, or remove it.", "", err.Error())
	}
	return []Finding{e.replaceRegistry(f)}
}

// fromRegistry restates a failed scan if the real server would answer from the registry instead.
func (e *exam) fromRegistry(ctx context.Context, name string, failed Finding, kind Kind) Finding {
	if !e.mayRequest(ctx) {
		return failed
	}
	ctx, cancel := context.WithTimeout(ctx, e.registryTimeout())
	defer cancel()
	version, err := fetchManifest(ctx, e.Host, e.registry(), name, e.serversVersion(name))
	switch {
	case err != nil:
		failed.Evidence = append(failed.Evidence, "registry: "+err.Error())
		return failed
	case kind.Severity == Info:
		return kind.Found(fmt.Sprintf("%s is not installed for %s; the registry supplies version %s.", name, e.show(e.scan.Python), version), "")
	}
	message := fmt.Sprintf("%s The registry hides that by answering with its own version %s.", failed.Message, version)
	return kind.Found(message, failed.Fix, failed.Evidence...)
}
