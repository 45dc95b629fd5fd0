// Package config finds, reads, checks and edits the lcp config file.
package config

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

// Settings is what a file means. Paths are as written; File.Resolve expands
// them. A zero value is unset.
type Settings struct {
	Command, Python, ScanPython string
	ScanTimeout                 float64  // seconds
	Registries                  []string // never a URL with a password or a query
	Expose, Preload             []string
}

// Kind is the type of a key's value. It decides how the value is read, written and completed.
type Kind int

// The kinds, with the type of their field in Settings.
const (
	KindProgram     Kind = iota + 1 // string
	KindInterpreter                 // string
	KindSeconds                     // float64
	KindURLs                        // []string
	KindImportNames                 // []string
)

// Spec describes a key. Its flag, completion, schema, reading, writing and server flag all follow from this.
type Spec struct {
	Key         Key
	Kind        Kind
	Flag        string // of --non-interactive, without the dashes
	Help        string // for the flag; the word in backquotes names its value
	Description string // for the schema

	aliases    []string // other spellings with the same meaning
	option     string   // the plugin's option, which is also an alias
	serverFlag string   // of "lcp serve-all"
	firstOnly  bool     // the server takes one entry of the list
	field      func(*Settings) any
}

// specs is in the order in which a new file holds the keys.
var specs = []Spec{
	{
		Key: KeyCommand, Kind: KindProgram, Flag: "command", option: "lcpCommand", aliases: []string{"cmd"},
		Help:        "the lcp `program` to start",
		Description: "The lcp program that runs the server: one path, with no arguments. A relative path counts from this file's folder.",
		field:       func(s *Settings) any { return &s.Command },
	},
	{
		Key: KeyPython, Kind: KindInterpreter, Flag: "python", option: "pythonPath",
		Help:        "a `python` that has lcp; also scanned, unless --scan-python is set",
		Description: "A Python that runs the server as `python -m lcp`. Its libraries are the ones described, unless scan_python is set.",
		field:       func(s *Settings) any { return &s.Python },
	},
	{
		Key: KeyScanPython, Kind: KindInterpreter, Flag: "scan-python", serverFlag: "--scan-python",
		aliases:     []string{"scan_python_path", "scan_interpreter"},
		Help:        "the `python` whose libraries are described; it needs no lcp",
		Description: "The Python whose installed libraries are described. It does not need lcp.",
		field:       func(s *Settings) any { return &s.ScanPython },
	},
	{
		Key: KeyScanTimeout, Kind: KindSeconds, Flag: "scan-timeout", serverFlag: "--scan-timeout", aliases: []string{"timeout"},
		Help:        "the `seconds` that one scan may take",
		Description: "Seconds allowed for scanning one library.",
		field:       func(s *Settings) any { return &s.ScanTimeout },
	},
	{
		Key: KeyRegistries, Kind: KindURLs, Flag: "registry", serverFlag: "--registry", firstOnly: true, option: "registries",
		aliases:     []string{"registry", "registrys", "registry_url"},
		Help:        "a registry's `url`; repeat to replace the list",
		Description: "Base URLs of manifest registries. Only the first is used; with none, nothing is fetched.",
		field:       func(s *Settings) any { return &s.Registries },
	},
	{
		Key: KeyExpose, Kind: KindImportNames, Flag: "expose", serverFlag: "--expose",
		aliases:     []string{"exposed_libraries", "exposed_packages"},
		Help:        "an import `name` to allow; repeat to replace the list",
		Description: "The only import names that the agent may look up, matched exactly. Leave it out to allow every library.",
		field:       func(s *Settings) any { return &s.Expose },
	},
	{
		Key: KeyPreload, Kind: KindImportNames, Flag: "preload", serverFlag: "--preload", aliases: []string{"preloaded"},
		Help:        "an import `name` to load at start; repeat to replace the list",
		Description: "Import names to load when the server starts, behind its handshake.",
		field:       func(s *Settings) any { return &s.Preload },
	},
}
