package locate

import (
	"strings"

	"lcp-configure/probe/library/document"
)

// optionalBool is a setting that may be on, off or not given.
type optionalBool int

const (
	unset optionalBool = iota
	on
	off
)

func parseOptionalBool(word string) optionalBool {
	switch strings.ToLower(word) {
	case "":
		return unset
	case "0", "false", "no", "off":
		return off
	}
	return on
}

func boolSetting(setting document.Node) optionalBool { return parseOptionalBool(setting.Scalar()) }

// boolVariable reads an environment variable as a setting.
func (s *search) boolVariable(name string) optionalBool { return parseOptionalBool(s.Getenv(name)) }
