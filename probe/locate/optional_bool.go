package locate

import "strings"

// optionalBool is a setting that may be on, off or not given.
type optionalBool int

const (
	unset optionalBool = iota
	on
	off
)

// UnmarshalText accepts TOML's booleans and the words that variables use.
func (t *optionalBool) UnmarshalText(text []byte) error {
	*t = parseOptionalBool(string(text))
	return nil
}

func parseOptionalBool(word string) optionalBool {
	switch strings.ToLower(word) {
	case "":
		return unset
	case "0", "false", "no", "off":
		return off
	}
	return on
}

// boolVariable reads an environment variable as a setting.
func (s *search) boolVariable(name string) optionalBool { return parseOptionalBool(s.Getenv(name)) }
