package locate

import (
	"path/filepath"
	"slices"

	"golang.org/x/sys/windows/registry"
)

// readRegistrations lists the user's Pythons, and then the machine's.
func readRegistrations() []registration {
	const path = `Software\Python`
	return slices.Concat(
		registrationsAt(registry.CURRENT_USER, path, 0),
		registrationsAt(registry.LOCAL_MACHINE, path, registry.WOW64_64KEY),
		registrationsAt(registry.LOCAL_MACHINE, path, registry.WOW64_32KEY),
	)
}

func registrationsAt(root registry.Key, path string, view uint32) (found []registration) {
	subKeys := func(path string) []string {
		key, err := registry.OpenKey(root, path, registry.READ|view)
		if err != nil {
			return nil
		}
		defer key.Close()
		names, _ := key.ReadSubKeyNames(0)
		return names
	}
	value := func(path, name string) string {
		key, err := registry.OpenKey(root, path, registry.READ|view)
		if err != nil {
			return ""
		}
		defer key.Close()
		text, _, _ := key.GetStringValue(name)
		return text
	}
	for _, company := range subKeys(path) {
		for _, tag := range subKeys(path + `\` + company) {
			entry := path + `\` + company + `\` + tag
			python := value(entry+`\InstallPath`, "ExecutablePath")
			if prefix := value(entry+`\InstallPath`, ""); python == "" && prefix != "" {
				python = filepath.Join(prefix, "python.exe")
			}
			if python != "" && company != "PyLauncher" {
				found = append(found, registration{company: company, tag: tag, version: value(entry, "SysVersion"), python: python})
			}
		}
	}
	return found
}
