package doctor

import (
	"context"
	"errors"
	"fmt"
	"net/url"
	"slices"
	"strings"

	"lcp-configure/config"
	"lcp-configure/probe/library"
	"lcp-configure/probe/proof"
	"lcp-configure/probe/resolver"
)

func init() {
	register(phaseConfig, checkRegistryForm)
	register(phaseParallel, checkRegistry)
}

var (
	registryUnusable = Define(Kind{
		Code: "registry-unusable", Severity: Warning, Topic: TopicRegistry,
		Meaning: "lcp cannot use the registry's URL: it takes plain http or https, with no password and no query.",
	})
	registryGitHub = Define(Kind{
		Code: "registry-github-page", Severity: Warning, Topic: TopicRegistry,
		Meaning: "The registry's URL is a GitHub page in place of the raw address.",
	})
	registryUnreachable = Define(Kind{
		Code: "registry-unreachable", Severity: Warning, Topic: TopicRegistry,
		Meaning: "The registry does not answer, or answers with an error.",
	})
	registryNeedsLogin = Define(Kind{
		Code: "registry-needs-login", Severity: Warning, Topic: TopicRegistry,
		Meaning: "The registry asks for credentials, which lcp cannot send.",
	})
	registryLayout = Define(Kind{
		Code: "registry-wrong-layout", Severity: Warning, Topic: TopicRegistry,
		Meaning: "The address answers, but not with a registry's files.",
	})
	registryUnconfirmed = Define(Kind{
		Code: "registry-unconfirmed", Severity: Info, Topic: TopicRegistry,
		Meaning: "The registry answers, but holds none of the packages asked for, so its layout is not confirmed.",
	})
	registrySupplies = Define(Kind{
		Code: "library-from-registry", Severity: Info, Topic: TopicRegistry,
		Meaning:  "The library is not installed, and the registry supplies it.",
		Silences: []Code{registryUnconfirmed.Code},
	})
	registryHides = Define(Kind{
		Code: "registry-hides-broken-scan", Severity: Error, Topic: TopicRegistry,
		Meaning:  "The library's scan fails and the registry answers in its place, at the installed version.",
		Silences: []Code{registryUnconfirmed.Code},
	})
)

// mayRequest reports whether there is a registry worth asking.
func mayRequest(ctx context.Context, e *Evidence) bool {
	return !e.options.Offline && e.registry() != "" && len(checkRegistryForm(ctx, e)) == 0
}

func checkRegistryForm(_ context.Context, e *Evidence) []Finding {
	given := e.registry()
	if given == "" {
		return nil
	}
	found := func(kind Kind, cause string, better ...string) []Finding {
		return []Finding{replaceRegistry(e, kind.Found("The registry "+given+" "+cause+".", nil), better...)}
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
func replaceRegistry(e *Evidence, f Finding, replacement ...string) Finding {
	return withRemedy(e, f.on(config.KeyRegistries), set(config.KeyRegistries, slices.Concat(replacement, e.Settings.Registries[1:])...))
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
func checkRegistry(ctx context.Context, e *Evidence) []Finding {
	if !mayRequest(ctx, e) {
		return nil
	}
	names := slices.Concat(e.Settings.Preload, e.Settings.Expose)
	names = append(names[:min(len(names), maxRegistryNames-1)], "requests")
	ctx, cancel := context.WithTimeout(ctx, registryTimeout(e))
	defer cancel()
	var err error
	for _, name := range names {
		if err = fetchManifest(ctx, e.Host, e.registry(), name); err == nil {
			return nil
		} else if !errors.Is(err, errNotHeld) {
			break
		}
	}
	subject := "The registry " + e.registry()
	var f Finding
	switch {
	case errors.Is(err, errNotHeld):
		message := fmt.Sprintf("%s answers, but holds nothing for %s. That is fine if it holds other packages, "+
			"under manifests/python/<letter>/<name>/.", subject, strings.Join(names, " or "))
		return []Finding{registryUnconfirmed.Found(message, nil, err.Error())}
	case errors.Is(err, errNeedsLogin):
		f = registryNeedsLogin.Found(subject+" asks for credentials, which lcp cannot send.", nil, err.Error())
	case errors.Is(err, errLayout):
		f = registryLayout.Found(subject+" answers, but not with a registry's files. Correct the address, or remove it.", nil, err.Error())
	default:
		// An outage may pass, so the registry stays in the config.
		message := subject + " is out of reach, so only installed libraries resolve. Check the address and the network, and try again."
		return []Finding{registryUnreachable.Found(message, RerunWith("doctor"), err.Error()).on(config.KeyRegistries)}
	}
	return []Finding{replaceRegistry(e, f)}
}

// registryStoodIn explains an answer that came from the registry.
func registryStoodIn(ctx context.Context, e *Evidence, scan proof.Scan) Finding {
	if scan.Library.Kind == library.Absent {
		message := fmt.Sprintf("%s is not installed for %s; the registry supplies version %s.", scan.Name, e.show(e.scan.Python), scan.Version())
		return registrySupplies.Found(message, nil)
	}
	failed := libraryFails.Found("lcp cannot scan "+scan.Name+".", upgradeFix(e))
	if run := resolver.TryImport(ctx, *e.outcome.Plan, scan.Name, e.timeout()); !run.Finished() {
		failed = brokenImport(e, scan.Library, run)
	} else if e.Settings.ScanTimeout > 0 {
		failed = longerTimeout(e, scan.Name)
	}
	message := fmt.Sprintf("%s The registry hides that by answering with its own copy of version %s.", failed.Message, scan.Version())
	return registryHides.Found(message, failed.Fix, failed.Evidence...)
}
