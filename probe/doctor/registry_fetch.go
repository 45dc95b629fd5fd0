package doctor

import (
	"bytes"
	"cmp"
	"compress/gzip"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strings"
	"time"

	"github.com/tidwall/gjson"
	"golang.org/x/net/http/httpproxy"

	"lcp-configure/config/host"
	"lcp-configure/probe/library/declared"
)

// maxHead is as much of a registry's file as it takes to tell what it is.
const maxHead = 16 << 10

var (
	errNotHeld    = errors.New("not found")
	errNeedsLogin = errors.New("access denied")
	errLayout     = errors.New("not what lcp expects")
)

func registryTimeout(e *Evidence) time.Duration { return cmp.Or(e.options.Timeout, 5*time.Second) }

// fetchManifest makes lcp's requests for the latest version of a package.
func fetchManifest(ctx context.Context, h host.Host, registry, name string) error {
	slug := url.PathEscape(declared.NormalName(name))
	if slug == "" {
		return errNotHeld
	}
	folder := strings.TrimRight(registry, "/") + "/manifests/python/" + slug[:1] + "/" + slug + "/"
	latest, err := fetchJSON(ctx, h, folder+"latest.json")
	if err != nil {
		return err
	}
	file := latest.Get("manifest").Str
	if file == "" || strings.ContainsAny(file, `/\`) {
		return fmt.Errorf(`%slatest.json: %w: "manifest" must name a file beside it`, folder, errLayout)
	}
	if _, err = fetchJSON(ctx, h, folder+url.PathEscape(file)); errors.Is(err, errNotHeld) {
		err = fmt.Errorf("%slatest.json: %w: it names %s, which is not there", folder, errLayout, clip(file))
	}
	return err
}

// fetchJSON reads the head of a JSON object, compressed or not.
func fetchJSON(ctx context.Context, h host.Host, address string) (gjson.Result, error) {
	head, err := fetchHead(ctx, h, address)
	if unzipped, notZipped := gzip.NewReader(bytes.NewReader(head)); notZipped == nil {
		head, _ = io.ReadAll(io.LimitReader(unzipped, maxHead)) // it is cut short on purpose
	}
	if err == nil && !bytes.HasPrefix(bytes.TrimSpace(head), []byte("{")) {
		err = fmt.Errorf("%w: it is not JSON", errLayout)
	}
	if err != nil {
		return gjson.Result{}, fmt.Errorf("%s: %w", address, err)
	}
	return gjson.ParseBytes(head), nil
}

func fetchHead(ctx context.Context, h host.Host, address string) ([]byte, error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, address, nil)
	if err != nil {
		return nil, err
	}
	client := http.Client{Transport: &http.Transport{Proxy: proxyOf(h), DisableKeepAlives: true}}
	response, err := client.Do(request)
	switch {
	case errors.Is(err, context.DeadlineExceeded):
		return nil, errors.New("no answer in time")
	case err != nil:
		return nil, errors.Unwrap(err) // without the address again
	}
	defer response.Body.Close()
	switch response.StatusCode {
	case http.StatusOK:
		return io.ReadAll(io.LimitReader(response.Body, maxHead))
	case http.StatusNotFound:
		return nil, errNotHeld
	case http.StatusUnauthorized, http.StatusForbidden:
		return nil, fmt.Errorf("%w (HTTP %d)", errNeedsLogin, response.StatusCode)
	}
	return nil, fmt.Errorf("HTTP %d", response.StatusCode)
}

// proxyOf reads the proxy variables as Python does, the lower-case ones first.
func proxyOf(h host.Host) func(*http.Request) (*url.URL, error) {
	variable := func(name string) string { return cmp.Or(h.Getenv(name), h.Getenv(strings.ToUpper(name))) }
	proxy := (&httpproxy.Config{
		HTTPProxy: variable("http_proxy"), HTTPSProxy: variable("https_proxy"),
		NoProxy: variable("no_proxy"),
	}).ProxyFunc()
	return func(request *http.Request) (*url.URL, error) { return proxy(request.URL) }
}
