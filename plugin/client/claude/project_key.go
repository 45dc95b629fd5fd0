package claude

// ProjectKey is the folder under which Claude Code stores the local scope of the project in dir.
func ProjectKey(dir string) string { return projectKey(dir) }
