package doctor

import (
	"context"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"lcp-configure/config/safefile"
	"lcp-configure/config/safetext"
	"lcp-configure/probe"
)

var (
	stdoutNoise = Define(Kind{
		Code: "stdout-noise", Severity: Warning, Topic: TopicLauncher,
		Meaning: "Something prints on the server's stdout as it starts. " +
			"`serve` filters that out; a direct connection, or `serve --exec`, may lose replies.",
	})
	importNoise = Define(Kind{
		Code: "import-noise", Severity: Info, Topic: TopicLibraries,
		Meaning: "A library prints on the server's stdout as it is scanned. `serve` filters that out.",
	})
)

func checkStartNoise(ctx context.Context, e *Evidence) []Finding {
	noise := e.server.TakeNoise()
	if strings.TrimSpace(noise) == "" {
		return nil
	}
	source, fix := "The launcher", Fix(EditFile{Path: e.launcher.Argv[0]})
	if env := e.launcher.Env; env.Python != "" {
		python, failure := e.ProbeInterpreter(ctx, probe.Interpreter{Env: env, Origin: e.launcher.Origin})
		if failure == nil && python.Noise != "" {
			source, fix = e.show(noiseSource(python)), noiseFix(python)
		}
	}
	message := source + " prints on stdout, which is for MCP messages. " +
		"serve filters that out, but a client that starts lcp itself may lose replies. Send it to stderr."
	return []Finding{stdoutNoise.Found(message, fix, lastLines(noise)...)}
}

func checkImportNoise(e *Evidence, name string) []Finding {
	noise := e.server.TakeNoise()
	if strings.TrimSpace(noise) == "" {
		return nil
	}
	return []Finding{importNoise.Found(fmt.Sprintf("%s prints on the server's stdout as it is imported. "+
		"serve filters that out.", name), nil, lastLines(noise)...)}
}

var printing = safetext.Pattern(`\bprint\b|\bstdout\b|\bos\.write\b`)

// noiseSource is a file that the Python runs as it starts and that may print or,
// with none, the Python itself.
func noiseSource(python *probe.Python) string {
	for _, dir := range python.SearchPath {
		pathFiles, _ := fs.Glob(os.DirFS(dir), "*.pth")
		files := []string{filepath.Join(dir, "sitecustomize.py"), filepath.Join(dir, "usercustomize.py")}
		for _, name := range pathFiles {
			files = append(files, filepath.Join(dir, name))
		}
		for _, path := range files {
			if text, _ := safefile.Read(path, 1<<20); printing().Match(text) {
				return path
			}
		}
	}
	return python.Executable
}

func noiseFix(python *probe.Python) Fix {
	if source := noiseSource(python); source != python.Executable {
		return EditFile{Path: source}
	}
	return ManualCommand("Find what prints", python.Executable, "-v", "-c", "pass") // shows each .pth file that it runs
}
