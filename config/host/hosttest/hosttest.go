// Package hosttest lets one test run on every system, or say why it cannot.
package hosttest

import (
	"os"
	"path/filepath"
	"runtime"

	"lcp-configure/config/host"
)

// OS is the system that the test runs on.
const OS = host.OS(runtime.GOOS)

// T is the part of testing.TB that this package needs.
type T interface {
	Helper()
	Fatalf(format string, args ...any)
	Skipf(format string, args ...any)
}

// New describes this system with a home folder and the given NAME=value pairs.
func New(home string, variables ...string) host.Host {
	return host.New(OS, append([]string{"HOME=" + home, "USERPROFILE=" + home}, variables...))
}

// Path turns "/a/b" into an absolute path of this system.
func Path(slashed string) string {
	if OS == host.Windows {
		return "C:" + filepath.FromSlash(slashed)
	}
	return slashed
}

// NeedsPOSIX skips the test on Windows, saying what it needs.
func NeedsPOSIX(t T, what string) {
	t.Helper()
	if OS == host.Windows {
		t.Skipf("needs POSIX: %s", what)
	}
}

// Symlink makes a link. It skips the test on a Windows that does not allow
// that, and under Wine, which reports success and makes none.
func Symlink(t T, target, link string) {
	t.Helper()
	err := os.Symlink(target, link)
	if err == nil {
		_, err = os.Readlink(link)
	}
	if err != nil && OS == host.Windows {
		t.Skipf("needs symbolic links: %v", err)
	}
	if err != nil {
		t.Fatalf("%v", err)
	}
}
