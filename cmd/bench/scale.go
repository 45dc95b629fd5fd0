package main

// A scale is how much work a run does.
type scale struct {
	// How many rounds a median is taken over.
	scanRounds  int // for what loads real libraries
	slowRounds  int // for what starts Python's imports
	quickRounds int // for what takes milliseconds
	relayRounds int

	usual, large size
	subProjects  int
	lockBytes    int

	libraries           []string // the slowest to scan comes last
	warmed              []string
	weekLibraries       []string
	eventsPerConnection int
}

// fullScale is chosen to take about ten minutes on two idle cores.
var fullScale = scale{
	scanRounds: 3, slowRounds: 5, quickRounds: 51, relayRounds: 9_000,

	usual:       size{environments: 1, pathEntries: 6, packages: 100, files: 10_000},
	large:       size{environments: 200, pathEntries: 60, packages: 1_000, files: 100_000},
	subProjects: 50,
	lockBytes:   5_000_000,

	libraries: []string{"flask", "numpy", "pandas", "sqlalchemy"},
	// SQLAlchemy would take longer than the other nine together, which no number of cores would help.
	warmed:              []string{"flask", "numpy", "pandas", "pydantic", "jinja2", "werkzeug", "click", "requests", "httpx", "rich"},
	weekLibraries:       []string{"flask", "numpy", "pandas", "pydantic"},
	eventsPerConnection: 1,
}

// quickScale only shows that each table runs.
var quickScale = scale{
	scanRounds: 1, slowRounds: 1, quickRounds: 1, relayRounds: 9,

	usual:       size{environments: 1, pathEntries: 6, packages: 10, files: 10},
	large:       size{environments: 10, pathEntries: 10, packages: 20, files: 100},
	subProjects: 3,
	lockBytes:   50_000,

	libraries:           []string{"flask", "numpy"},
	warmed:              []string{"flask", "numpy"},
	weekLibraries:       []string{"flask", "numpy"},
	eventsPerConnection: len(weekEvents) - 1,
}
