package cli

import (
	"encoding/json"
	"fmt"
	"io"
	"os"
	"strings"
	"sync"

	"github.com/charmbracelet/colorprofile"
	"github.com/charmbracelet/x/ansi"
	"github.com/charmbracelet/x/term"

	"lcp-configure/config/safetext"
	"lcp-configure/tui/render"
)

func terminal(stream any) (fd uintptr, is bool) {
	file, isFile := stream.(*os.File)
	if !isFile {
		return 0, false
	}
	return file.Fd(), term.IsTerminal(file.Fd())
}

// canPrompt is the one place that decides whether a person can be asked.
func (app *App) canPrompt() bool {
	_, in := terminal(app.In)
	_, out := terminal(app.Out)
	return in && out
}

// speaks reports whether stdout is a terminal that may be read aloud.
func (app *App) speaks() bool {
	_, is := terminal(app.Out)
	return is && app.Host.Getenv("ACCESSIBLE") != ""
}

// page lays text out for stdout. Only a terminal that is looked at gets wrapped lines.
func (app *App) page(projectDir string) render.Page {
	page := render.Page{Host: app.Host, Dir: projectDir, Spoken: app.speaks()}
	if fd, is := terminal(app.Out); is && !page.Spoken {
		page.Width, _, _ = term.GetSize(fd)
	}
	return page
}

// print writes rendered text to stdout, with the colours that it can show.
func (app *App) print(text string) {
	if app.speaks() {
		text = ansi.Strip(text)
	}
	fmt.Fprint(colorprofile.NewWriter(app.Out, app.Host.Environ()), text)
}

// notef writes one plain message to stderr.
func (app *App) notef(format string, args ...any) {
	fmt.Fprintln(app.Err, "lcp-configure: "+render.Text(fmt.Sprintf(format, args...)))
}

// printJSON writes the one JSON document of a --json run.
func (app *App) printJSON(document any) error {
	var out strings.Builder
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	if err := encoder.Encode(document); err != nil {
		return err
	}
	app.wroteJSON = true
	_, err := io.WriteString(app.Out, safetext.PrintableJSON(safetext.Mask(out.String())))
	return err
}

// statusLine draws on one line of stderr, if that is a terminal which can redraw it.
func (app *App) statusLine() (draw func(text string), canRedraw bool) {
	fd, isTerminal := terminal(app.Err)
	if !isTerminal || app.Host.Getenv("TERM") == "dumb" {
		return func(string) {}, false
	}
	var mu sync.Mutex
	return func(text string) {
		mu.Lock()
		defer mu.Unlock()
		if width, _, _ := term.GetSize(fd); width > 1 {
			text = ansi.Truncate(text, width-1, "…")
		}
		fmt.Fprint(app.Err, "\r"+ansi.EraseLineRight+text)
	}, true
}
