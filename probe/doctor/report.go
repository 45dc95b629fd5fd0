package doctor

// Report is a whole diagnosis. Its JSON form is a contract with scripts.
type Report struct {
	// OK is true if no finding is an error.
	OK       bool          `json:"ok"`
	Config   *ConfigFile   `json:"config"`
	Launcher *LauncherRole `json:"launcher"`
	Scan     *ScanRole     `json:"scan"`
	Proof    *Proof        `json:"proof,omitempty"`
	Findings []Finding     `json:"findings"`
}

// ConfigFile is the file that wins.
type ConfigFile struct {
	Path string `json:"path"`
}

// LauncherRole is the chosen launcher, and the reason for it.
type LauncherRole struct {
	Argv    []string `json:"argv"`
	Version string   `json:"version"`
	Source  string   `json:"source"`
	Label   []string `json:"-"` // Argv as a person would type it
}

// ScanRole is the chosen scan interpreter, and the reason for it.
type ScanRole struct {
	Python   string `json:"python"`
	Source   string `json:"source"`
	Version  string `json:"version,omitempty"`
	Packages int    `json:"packages"`
}

// Proof is what a real connection showed.
type Proof struct {
	Tools []string `json:"tools"`
	// Library and Version are those of the scan that matched the installed package; empty if none did.
	Library string `json:"library,omitempty"`
	Version string `json:"version,omitempty"`
}
