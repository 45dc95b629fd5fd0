package config

import (
	"slices"
	"strconv"
)

// Keys lists the settings in the order in which a new file holds them.
var Keys = func() (keys []Key) {
	for _, spec := range specs {
		keys = append(keys, spec.Key)
	}
	return keys
}()

// Spec describes the key. It is the zero value for a name that is no setting.
func (k Key) Spec() Spec {
	if i := slices.Index(Keys, k); i >= 0 {
		return specs[i]
	}
	return Spec{}
}

// KeyOfFlag returns the key that a flag sets. Any other name comes back as it is.
func KeyOfFlag(name string) Key {
	if i := slices.IndexFunc(specs, func(spec Spec) bool { return spec.Flag == name }); i >= 0 {
		return specs[i].Key
	}
	return Key(name)
}

// IsPath reports whether the key names a program.
func (k Key) IsPath() bool { return k.Spec().Kind == KindProgram || k.Spec().Kind == KindInterpreter }

// IsList reports whether the key holds any number of values.
func (k Key) IsList() bool { return k.Spec().Kind == KindURLs || k.Spec().Kind == KindImportNames }

// ServerArgs returns the flags of "lcp serve-all" for the settings, the lists first.
// ScanPython is passed as it stands, so the caller resolves it.
func (s Settings) ServerArgs() []string {
	var lists, others []string
	for _, spec := range specs {
		for i, value := range s.Values(spec.Key) {
			switch {
			case spec.serverFlag == "" || spec.firstOnly && i > 0:
			case spec.Key.IsList():
				lists = append(lists, spec.serverFlag, value)
			default:
				others = append(others, spec.serverFlag, value)
			}
		}
	}
	return append(lists, others...)
}

// Exposes reports whether the agent may look up a library of this import name.
func (s Settings) Exposes(name string) bool {
	return len(s.Expose) == 0 || slices.Contains(s.Expose, name)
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

// set takes values that have been validated.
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
	if field := key.Spec().field; field != nil {
		return field(s)
	}
	return nil
}

// jsonValue returns valid values in the type that the file holds for the key.
func jsonValue(key Key, values []string) any {
	var s Settings
	s.set(key, values)
	return s.field(key)
}

func formatSeconds(seconds float64) string { return strconv.FormatFloat(seconds, 'f', -1, 64) }
