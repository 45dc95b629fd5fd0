package safetext

import (
	"encoding/json"
	"math/rand/v2"
	"os/exec"
	"slices"
	"strings"
	"testing"

	"lcp-configure/config/host"
)

func TestPrintable(t *testing.T) {
	for text, want := range map[string]string{
		"naïve 日本\n\tnext":       "naïve 日本\n\tnext",
		"\x1b[2Jgone\a":          `\x1b[2Jgone\a`,
		"one\r\ntwo\rthree":      "one\ntwo\\rthree",
		"\u009b31m \u202egnp.sh": `\u009b31m \u202egnp.sh`,
		"bad \x9b byte":          "bad \uFFFD byte",
	} {
		if got := Printable(text); got != want {
			t.Errorf("Printable(%q) = %q, want %q", text, got, want)
		}
	}
}

func TestMask(t *testing.T) {
	for text, want := range map[string]string{
		"https://me:hunter2@example.com/lcp":                 "https://***@example.com/lcp",
		`"https://ghp_token@example.com",`:                   `"https://***@example.com",`,
		"https://me:p@ss@example.com/a":                      "https://***@example.com/a",
		"https://me:pa/ss@example.com/a":                     "https://***@example.com/a",
		`https:\/\/me:pw@example.com\/a`:                     `https:\/\/***@example.com\/a`,
		"(failed: http://example.com/r?token=x&k=y)":         "(failed: http://example.com/r?token=***&k=***)",
		"https://me:pass phrase@example.com/a":               "https://***@example.com/a",
		`"https://me:pa\"s<s@example.com/a"`:                 `"https://***@example.com/a"`,
		`["me:pw@example.com/a"]`:                            `["***@example.com/a"]`,
		"https://example.com/a?hunter2":                      "https://example.com/a?***",
		"https://example.com/a?sig=x,y#token=z.":             "https://example.com/a?sig=***#token=***.",
		"https://example.com/a&b#usage":                      "https://example.com/a&b#usage",
		"http://example.com:80 is down: me@example.com":      "http://example.com:80 is down: me@example.com",
		"plugin:lcp@market. git@example.com:a/b":             "plugin:lcp@market. git@example.com:a/b",
		"https://example.com/repo@main":                      "https://example.com/repo@main",
		"https://bob:123/S3CRET@host/r":                      "https://***@host/r",
		"https://bob:S3CRET#x@host/r":                        "https://***@host/r",
		"bob:123/S3CRET@host and bob:S3CRET#x@host":          "***@host and ***@host",
		"https://example.com:8443/r?token=a@b&k=c":           "https://***&k=***",
		"example.com/r?token=x":                              "example.com/r?token=***",
		"https://a:b@example.com, https://c:d e@example.org": "https://***@example.com, https://***@example.org",
		"C:/Users/me@corp/x /opt/python@3.12/bin":            "C:/Users/me@corp/x /opt/python@3.12/bin",
		"http://[::1]:80/repo@main and me@example.com":       "http://[::1]:80/repo@main and me@example.com",
	} {
		if got := Mask(text); got != want {
			t.Errorf("Mask(%q) = %q, want %q", text, got, want)
		}
	}
}

func TestCommandSurvivesTheShell(t *testing.T) {
	bash, err := exec.LookPath("bash")
	if err != nil {
		t.Skip("bash is not installed")
	}
	random := rand.New(rand.NewPCG(1, 2))
	alphabet := []rune("ab7 '\"$`\\*;&|~#!\n\t\x1bé日")
	args := make([]string, 200)
	for i := range args {
		for range random.IntN(8) {
			args[i] += string(alphabet[random.IntN(len(alphabet))])
		}
	}
	line := Command(host.Linux, append([]string{"printf", `%s\0`}, args...)...)
	if Line(line) != line {
		t.Errorf("the command line holds control characters: %q", line)
	}
	out, err := exec.Command(bash, "-c", line).Output()
	if err != nil {
		t.Fatal(err)
	}
	if got := strings.Split(strings.TrimSuffix(string(out), "\x00"), "\x00"); !slices.Equal(got, args) {
		t.Errorf("the shell saw %q, want %q", got, args)
	}
}

func TestCommandForEachWindowsShell(t *testing.T) {
	plain := []string{`C:\Python314\python.exe`, "-m", "venv", `C:\R&D app\.venv`, `C:\b`}
	awkward := []string{`C:\Jo's Apps\python.exe`, "$x", "/reset"}
	const nested = `powershell -NoProfile -Command "& 'C:\Jo''s Apps\python.exe' (''+[char]36+'x') /reset"`
	for _, c := range []struct {
		terminal host.Terminal
		argv     []string
		want     string
	}{
		{host.PowerShell, plain, `C:\Python314\python.exe -m venv 'C:\R&D app\.venv' C:\b`},
		{host.Cmd, plain, `C:\Python314\python.exe -m venv "C:\R&D app\.venv" C:\b`},
		{host.GitBash, plain, `C:/Python314/python.exe -m venv 'C:\R&D app\.venv' 'C:\b'`},
		{host.Windows, plain, `C:/Python314/python.exe -m venv "C:\R&D app\.venv" "C:\b"`},
		{host.PowerShell, awkward, `& 'C:\Jo''s Apps\python.exe' '$x' /reset`},
		{host.Cmd, awkward, nested},
		{host.GitBash, awkward, `MSYS_NO_PATHCONV=1 'C:/Jo'"'"'s Apps/python.exe' '$x' /reset`},
		{host.Windows, awkward, nested},
	} {
		if got := Command(c.terminal, c.argv...); got != c.want {
			t.Errorf("%s:\n got %s\nwant %s", c.terminal, got, c.want)
		}
	}
}

func TestMaskKeepsJSONValid(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	pieces := []string{"http://", "http://me:", "me", ":", "@", "example.com", "/", `\`, `"`, "\x1b", " ", "?", "=", "&", "#"}
	for range 20000 {
		texts := make([]string, 2)
		for range 10 {
			texts[random.IntN(2)] += pieces[random.IntN(len(pieces))]
		}
		document, _ := json.Marshal(texts)
		var masked []string
		if err := json.Unmarshal([]byte(Mask(string(document))), &masked); err != nil || len(masked) != 2 {
			t.Fatalf("%s became %s", document, Mask(string(document)))
		}
	}
}

func TestNoPartOfAPasswordSurvives(t *testing.T) {
	random := rand.New(rand.NewPCG(5, 6))
	pick := func(choices ...string) string { return choices[random.IntN(len(choices))] }
	for range 5000 {
		prefix, user := pick("https://", "http://", ""), pick("bob", "bob.smith", "bob@example.org")
		pieces := []string{"ZZ", "123", "/", "#", "?", "@", ":", "=", "&", ",", ".", "%2F", "'", `\`, "<", "é"}
		if prefix != "" && user == "bob" { // elsewhere a space ends the address
			pieces = append(pieces, " ")
		}
		parts := []string{pick("", "123", "ZZ")}
		for range random.IntN(6) {
			parts = append(parts, pick(pieces...))
		}
		password := strings.Join(parts, "") + "ZZ"
		if prefix == "" && strings.Contains(":"+password, "://") { // that is a scheme
			continue
		}
		address := prefix + user + ":" + password + "@" + pick("host", "example.com:8443", "10.0.0.1") + pick("", "/r", "/r@main")
		encoded, _ := json.Marshal(address)
		plain, found := StripSecrets(address)
		for _, shown := range []string{Mask(address), Mask("[" + address + "]"), Mask("failed (" + address + "), sorry"), Mask(string(encoded)), plain} {
			if !found || strings.Contains(shown, "ZZ") || strings.Contains(shown, "123") {
				t.Fatalf("%s is shown as %s; found: %v", address, shown, found)
			}
		}
	}
}
