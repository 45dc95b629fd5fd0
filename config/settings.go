// Package config finds, reads, checks and edits the lcp config file.
package config

import (
	"slices"
	"strconv"
)

// Key is the name of a setting in the file.
type Key string

// The settings.
const (
	KeyCommand     Key = "command"
	KeyPython      Key = "python"
	KeyScanPython  Key = "scan_python"
	KeyScanTimeout Key = "scan_timeout"
	KeyRegistries  Key = "registries"
	KeyExpose      Key = "expose"
	KeyPreload     Key = "preload"
)

// Keys lists the settings in the order in which a new file holds them.
var Keys = []Key{KeyCommand, KeyPython, KeyScanPython, KeyScanTimeout, KeyRegistries, KeyExpose, KeyPreload}

// IsPath reports whether the key names a program.
func (k Key) IsPath() bool { return k == KeyCommand || k == KeyPython || k == KeyScanPython }

// IsList reports whether the key holds any number of values.
func (k Key) IsList() bool { return k == KeyRegistries || k == KeyExpose || k == KeyPreload }

// Settings is what a file means. Paths are as written; File.Resolve expands
// them. A zero value is unset.
type Settings struct {
	Command, Python, ScanPython string
	ScanTimeout                 float64 // seconds
	Registries, Expose, Preload []string
}

// Values returns a setting in the form that Draft.Set takes; none if it is unset.
func (s Settings) Values(key Key) []string {
	switch field := s.field(key).(type) {
	case *string:
		if *field != "" {
			return []string{*field}
		}
	case *float64:
		if *field != 0 {
			return []string{formatSeconds(*field)}
		}
	case *[]string:
		return slices.Clone(*field)
	}
	return nil
}

// set takes values that have been read and found good.
func (s *Settings) set(key Key, values []string) {
	if len(values) == 0 {
		return
	}
	switch field := s.field(key).(type) {
	case *string:
		*field = values[0]
	case *float64:
		*field, _ = strconv.ParseFloat(values[0], 64)
	case *[]string:
		*field = values
	}
}

func (s *Settings) field(key Key) any {
	switch key {
	case KeyCommand:
		return &s.Command
	case KeyPython:
		return &s.Python
	case KeyScanPython:
		return &s.ScanPython
	case KeyScanTimeout:
		return &s.ScanTimeout
	case KeyRegistries:
		return &s.Registries
	case KeyExpose:
		return &s.Expose
	case KeyPreload:
		return &s.Preload
	}
	return nil
}

// stored returns good values in the type that the file holds for the key.
func stored(key Key, values []string) any {
	var s Settings
	s.set(key, values)
	return s.field(key)
}

func formatSeconds(seconds float64) string { return strconv.FormatFloat(seconds, 'f', -1, 64) }
