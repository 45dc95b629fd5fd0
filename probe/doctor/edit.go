package doctor

import "lcp-configure/probe"

// EditCommand writes the command line that opens a file, for a fault that only a person can mend.
func EditCommand(survey *probe.Survey, path string) string { return (&exam{Survey: survey}).edit(path) }
