package library

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"unicode"
)

// IsImportName reports whether a name can follow "import".
func IsImportName(name string) bool {
	for part := range strings.SplitSeq(name, ".") {
		for i, r := range part {
			if r != '_' && !unicode.IsLetter(r) && (i == 0 || !unicode.IsDigit(r)) {
				return false
			}
		}
		if part == "" {
			return false
		}
	}
	return true
}

// TopLevel is the first part of an import name.
func TopLevel(name string) string {
	top, _, _ := strings.Cut(name, ".")
	return top
}

// isPublic leaves out private modules, and the folders that careless wheels ship.
func isPublic(name string) bool {
	return !strings.HasPrefix(name, "_") && !strings.Contains(name, "._") && !strings.HasSuffix(name, "__mypyc") &&
		!slices.Contains([]string{"test", "tests", "docs", "examples"}, TopLevel(name))
}

// isCode reports whether Python can import a file of that name.
func isCode(file string) bool {
	switch filepath.Ext(file) {
	case ".py", ".so", ".pyd":
		return true
	case ".pyc":
		return !strings.Contains(file, "__pycache__")
	}
	return false
}

func isPackageDir(dir string) bool {
	_, err := os.Stat(filepath.Join(dir, "__init__.py"))
	return err == nil
}
