package main

import (
	"crypto/sha256"
	"encoding/base64"
	"fmt"
	"strings"
)

const metadataTemplate = `Metadata-Version: 2.4
Name: lcp-configure
Version: %s
Summary: Wizard, doctor and launcher for the lcp MCP server
License-Expression: MIT
License-File: LICENSE
Description-Content-Type: text/markdown

%s`

// anyPython is the interpreter and ABI part of each tag.
const anyPython = "py3-none-"

type wheel struct {
	version                 string // in PEP 440's normal form
	platform                platform
	binary, readme, license []byte
}

func (w wheel) stem() string { return "lcp_configure-" + w.version }

func (w wheel) fileName() string {
	return w.stem() + "-" + anyPython + strings.Join(w.platform.tags, ".") + ".whl"
}

func (w wheel) files() []file {
	info := w.stem() + ".dist-info/"
	files := []file{
		{name: w.stem() + ".data/scripts/lcp-configure" + w.platform.exeSuffix, mode: 0o755, data: w.binary},
		{name: info + "METADATA", mode: 0o644, data: fmt.Appendf(nil, metadataTemplate, w.version, w.readme)},
		{name: info + "WHEEL", mode: 0o644, data: w.wheelFile()},
		{name: info + "licenses/LICENSE", mode: 0o644, data: w.license},
	}
	return append(files, record(info+"RECORD", files))
}

func (w wheel) wheelFile() []byte {
	data := []byte("Wheel-Version: 1.0\nGenerator: lcp-configure\nRoot-Is-Purelib: false\n")
	for _, tag := range w.platform.tags {
		data = fmt.Appendf(data, "Tag: %s%s\n", anyPython, tag)
	}
	return data
}

// record lists each file with its hash and size, and then itself with neither.
func record(name string, files []file) file {
	var data []byte
	for _, f := range files {
		sum := sha256.Sum256(f.data)
		data = fmt.Appendf(data, "%s,sha256=%s,%d\n", f.name, base64.RawURLEncoding.EncodeToString(sum[:]), len(f.data))
	}
	return file{name: name, mode: 0o644, data: fmt.Appendf(data, "%s,,\n", name)}
}
