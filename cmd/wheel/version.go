package main

import (
	"fmt"
	"regexp"
)

const number = `(?:0|[1-9][0-9]*)`

var (
	semanticVersion = regexp.MustCompile(
		`^v?(` + number + `\.` + number + `\.` + number + `)(?:-(alpha|beta|rc|dev)\.?(` + number + `))?(\+[a-z][a-z0-9]*)?$`)
	pythonPhases = map[string]string{"alpha": "a", "beta": "b", "rc": "rc", "dev": ".dev"}
)

// pythonVersion spells a semantic version in PEP 440's normal form.
func pythonVersion(version string) (string, error) {
	match := semanticVersion.FindStringSubmatch(version)
	if match == nil {
		return "", fmt.Errorf("version %q has no PEP 440 form; use one like 1.2.3, 1.2.3-rc.1 or 1.2.3-dev.4+gabc123", version)
	}
	release, phase, serial, local := match[1], match[2], match[3], match[4]
	return release + pythonPhases[phase] + serial + local, nil
}
