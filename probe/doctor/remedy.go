package doctor

import (
	"strings"

	"lcp-configure/config"
)

// Remedy is a change to the config. It is what the flags of --non-interactive
// say, what a finding prints as its fix, and what the wizard offers, so that the
// three cannot differ. The zero value stands for the safe repairs, which every
// remedy includes.
type Remedy struct {
	Global  bool // change the global file
	Rebuild bool // rebuild a file that cannot be parsed
	Unset   []config.Key
	Set     []Setting
}

// Setting is a key with its value, or its list's values.
type Setting struct {
	Key    config.Key
	Values []string
}

// Flag is the name of the flag that sets a key.
func Flag(key config.Key) string {
	if key == config.KeyRegistries {
		return "registry"
	}
	return strings.ReplaceAll(string(key), "_", "-")
}

// Args are the arguments of lcp-configure that carry the remedy out.
func (r Remedy) Args() []string {
	args := []string{"--non-interactive"}
	if r.Global {
		args = append(args, "--global")
	}
	if r.Rebuild {
		args = append(args, "--rebuild")
	}
	for _, key := range r.Unset {
		args = append(args, "--unset", string(key))
	}
	for _, setting := range r.Set {
		for _, value := range setting.Values {
			args = append(args, "--"+Flag(setting.Key), value)
		}
	}
	return args
}

// String words the remedy as an instruction.
func (r Remedy) String() string {
	var steps []string
	if r.Rebuild {
		steps = append(steps, "rebuild the file from what can be read")
	}
	for _, key := range r.Unset {
		steps = append(steps, "remove "+string(key))
	}
	for _, setting := range r.Set {
		steps = append(steps, "set "+string(setting.Key)+" to "+strings.Join(setting.Values, ", "))
	}
	if len(steps) == 0 {
		steps = append(steps, "apply the safe repairs")
	}
	text := strings.Join(steps, " and ")
	if r.Global {
		text += " in the global file"
	}
	return strings.ToUpper(text[:1]) + text[1:]
}
