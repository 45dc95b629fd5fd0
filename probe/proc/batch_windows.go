package proc

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/sys/windows"
)

// ErrBatchArgument means that an argument has a line break, where cmd would end the command.
var ErrBatchArgument = errors.New("a .cmd or .bat file cannot be given an argument with a line break")

// runBatchThroughCmd rewrites a command that is a batch file, such as one of npm's shims. Windows
// would give cmd a line that is quoted for other programs, and cmd would run what follows an "&" in it.
func runBatchThroughCmd(cmd *exec.Cmd) error {
	// Windows ignores dots and spaces at the end of a name.
	if extension := strings.ToLower(filepath.Ext(strings.TrimRight(cmd.Path, ". "))); extension != ".cmd" && extension != ".bat" {
		return nil
	}
	if _, err := os.Stat(cmd.Path); err != nil {
		return err
	}
	if slices.ContainsFunc(cmd.Args, func(arg string) bool { return strings.ContainsAny(arg, "\r\n") }) {
		return ErrBatchArgument
	}
	system, err := windows.GetSystemDirectory()
	if err != nil {
		return err
	}
	words := []string{batchWord(filepath.Clean(cmd.Path))}
	for _, arg := range cmd.Args[1:] {
		words = append(words, batchWord(arg))
	}
	cmd.Path = filepath.Join(system, "cmd.exe")
	cmd.SysProcAttr.CmdLine = `cmd.exe /d /e:on /v:off /s /c "` + strings.Join(words, " ") + `"`
	if strings.Contains(cmd.SysProcAttr.CmdLine, "%") {
		cmd.Env = append(cmd.Env, percentVariable+"=%")
	}
	return nil
}

// percentVariable holds a percent sign. No quoting hides one from cmd, but cmd does not expand what it has just expanded.
const percentVariable = "LCP_CONFIGURE_PERCENT"

// batchWord quotes an argument for cmd, and for the program that the batch file passes it to with %*.
func batchWord(arg string) string {
	if arg != "" && strings.Trim(arg, plainInBatch) == "" {
		return arg
	}
	var word strings.Builder
	backslashes := ""
	for _, r := range arg {
		switch r {
		case '"': // doubled, since cmd does not know \" and would take the rest to be unquoted
			word.WriteString(backslashes + `""`)
		case '%':
			word.WriteString("%" + percentVariable + "%")
		default:
			word.WriteRune(r)
		}
		if r == '\\' {
			backslashes += `\`
		} else {
			backslashes = ""
		}
	}
	return `"` + word.String() + backslashes + `"`
}

const plainInBatch = `abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-_.:/\`
