// Command manual writes the man pages and shell completions that packages ship.
// It stands apart so that lcp-configure does not carry a Markdown converter.
package main

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/spf13/cobra/doc"

	"lcp-configure/cmd/cli"
)

func main() {
	if len(os.Args) != 2 {
		fmt.Fprintln(os.Stderr, "usage: manual FOLDER")
		os.Exit(2)
	}
	if err := write(os.Args[1]); err != nil {
		fmt.Fprintln(os.Stderr, "manual:", err)
		os.Exit(1)
	}
}

func write(dir string) error {
	man, completions := filepath.Join(dir, "man"), filepath.Join(dir, "completions")
	if err := errors.Join(os.MkdirAll(man, 0o755), os.MkdirAll(completions, 0o755)); err != nil {
		return err
	}
	root := (&cli.App{}).RootCommand()
	root.DisableAutoGenTag = true
	return errors.Join(
		doc.GenManTree(root, &doc.GenManHeader{Section: "1", Source: "lcp-configure", Manual: "lcp-configure manual"}, man),
		root.GenBashCompletionFileV2(filepath.Join(completions, "lcp-configure.bash"), true),
		root.GenZshCompletionFile(filepath.Join(completions, "_lcp-configure")),
		root.GenFishCompletionFile(filepath.Join(completions, "lcp-configure.fish"), true),
		root.GenPowerShellCompletionFileWithDesc(filepath.Join(completions, "lcp-configure.ps1")),
	)
}
