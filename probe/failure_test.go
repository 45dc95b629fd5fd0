package probe_test

import (
	"strings"
	"testing"

	"lcp-configure/probe"
)

func TestLastWordsNameTheExceptionBehindAWrapper(t *testing.T) {
	t.Parallel()
	const (
		from    = "\nThe above exception was the direct cause of the following exception:\n\n"
		during  = "\nDuring handling of the above exception, another exception occurred:\n\n"
		missing = "ModuleNotFoundError: No module named 'dep'"
		wrapper = "ImportError: support is not installed"
	)
	traceback := func(source, exception string) string {
		return "Traceback (most recent call last):\n  File \"a.py\", line 1, in <module>\n    " + source + "\n" + exception + "\n"
	}
	first, wrapped := traceback("import dep", missing), traceback("raise ImportError(hint)", wrapper)
	for name, c := range map[string]struct{ stderr, want string }{
		"one":                   {first, missing},
		"wrapped":               {first + from + wrapped, missing},
		"wrapped twice":         {first + from + wrapped + from + wrapped, missing},
		"wrapped without from":  {first + during + wrapped, missing},
		"with CRLF":             {strings.ReplaceAll(first+from+wrapped, "\n", "\r\n"), missing},
		"a fallback that fails": {first + during + traceback("import other", "ImportError: other"), "ImportError: other"},
		"a handled lookup":      {traceback("d[k]", "KeyError: 'k'") + during + wrapped, wrapper},
		"an earlier traceback":  {first + wrapped, wrapper},
		"a cause with no text":  {first + traceback("next(i)", "StopIteration") + from + wrapped, wrapper},
		"a cause cut off":       {from + wrapped, wrapper},
		"no exception":          {"one\ntwo\n", "two"},
		"nothing":               {"", ""},
	} {
		if got := probe.LastWords(c.stderr); got != c.want {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
}
