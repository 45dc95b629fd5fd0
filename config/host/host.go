// Package host describes the machine as a value: its operating system, its
// environment variables and the folders that follow from them. Packages take a
// Host instead of reading the process environment, so that tests can describe
// any machine, and doctor can use a client's environment.
package host

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// OS is an operating system, spelt as in runtime.GOOS.
type OS string

// The systems with conventions of their own. Any other follows Linux.
const (
	Linux   OS = "linux"
	MacOS   OS = "darwin"
	Windows OS = "windows"
)

// Host is immutable; With and Without return copies.
type Host struct {
	OS      OS
	environ []string
	shell   Shell // empty unless it is known
}

// New describes a machine from its system and its NAME=value pairs.
func New(system OS, environ []string) Host {
	return Host{OS: system, environ: slices.Clone(environ)}
}

// Getenv returns a variable's value, or "" if it is not set.
func (h Host) Getenv(name string) string {
	for _, pair := range slices.Backward(h.environ) {
		if h.defines(pair, name) {
			return pair[len(name)+1:]
		}
	}
	return ""
}

// Environ returns the NAME=value pairs for a child process. It is never nil,
// which os/exec would take to mean "inherit".
func (h Host) Environ() []string {
	return append([]string{}, h.environ...)
}

// With returns a copy in which name is set to value.
func (h Host) With(name, value string) Host {
	h = h.Without(name)
	h.environ = append(h.environ, name+"="+value)
	return h
}

// Without returns a copy in which the names are not set.
func (h Host) Without(names ...string) Host {
	h.environ = slices.DeleteFunc(h.Environ(), func(pair string) bool {
		return slices.ContainsFunc(names, func(name string) bool { return h.defines(pair, name) })
	})
	return h
}

func (h Host) defines(pair, name string) bool {
	if len(pair) <= len(name) || pair[len(name)] != '=' {
		return false
	}
	return pair[:len(name)] == name || h.OS == Windows && strings.EqualFold(pair[:len(name)], name)
}

// Home is the user's home folder. With none it is the null device, below which
// every read and write fails; "" would send them to the working directory.
func (h Host) Home() string {
	if h.OS == Windows {
		return h.DirFrom("USERPROFILE", os.DevNull)
	}
	return h.DirFrom("HOME", os.DevNull)
}

// DirFrom returns the folder that a variable names, or else the fallback.
// A relative value counts as unset, as the XDG specification asks.
func (h Host) DirFrom(variable, fallback string) string {
	if dir := h.Getenv(variable); filepath.IsAbs(dir) {
		return filepath.Clean(dir)
	}
	return fallback
}
