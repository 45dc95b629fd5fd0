// Command picture saves the wizard's first screen as a PNG, as the real binary
// draws it for a fresh clone of a uv project. uv and claude are stubs.
package main

import (
	"bytes"
	"fmt"
	"image"
	"image/color"
	"image/draw"
	"image/png"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"lcp-configure/probe/probetest"
)

const freeze = "github.com/charmbracelet/freeze@v0.2.2"

func main() {
	if len(os.Args) != 2 {
		fmt.Fprintln(os.Stderr, "usage: picture FILE.png (or run `make picture`)")
		os.Exit(2)
	}
	var screen string
	err := probetest.Standalone(func(t probetest.T) { screen = firstScreen(t) })
	if err == nil {
		err = save(screen, os.Args[1])
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, "picture:", err)
		os.Exit(1)
	}
}

func firstScreen(t probetest.T) string {
	box := probetest.New(t)
	// Below the home folder, every path shows from "~" and none is this machine's.
	box.Project, box.Bin = filepath.Join(box.Home, "forecast"), filepath.Join(box.Home, ".local", "bin")
	if err := os.MkdirAll(box.Bin, 0o755); err != nil {
		t.Fatalf("%v", err)
	}
	box.Setenv("PATH", box.Bin)
	box.Setenv("TERM", "xterm-256color")
	box.Script(filepath.Join(box.Bin, "uv"), "exit 1")
	box.Script(filepath.Join(box.Bin, "claude"), "exit 1")
	box.PathPython()
	box.Write("pyproject.toml", "[project]\nname = \"forecast\"\ndependencies = [\"weather\"]\n")
	box.Write("uv.lock", "version = 1\n")

	x := box.Terminal(box.Command(), probetest.TerminalOptions{Width: 80, Height: 24}).Await("recommended")
	unsettled := regexp.MustCompile("probing|waiting")
	screen := x.Until("every probe", func() bool { return !unsettled.MatchString(x.Text()) }).Render()
	x.Type("q").Wait()
	return screen
}

// onlyColours spells faint as grey and bold as white, since freeze draws neither.
var onlyColours = strings.NewReplacer("\x1b[2m", grey, "\x1b[22;2m", grey, "\x1b[39;2m", grey, "\x1b[1m", "\x1b[38;5;231m")

const grey = "\x1b[38;5;246m"

func save(screen, path string) error {
	cmd := exec.Command("go", "run", freeze, "--language=ansi", "--font.size=7", "--padding=10", "--output="+path)
	cmd.Stdin, cmd.Stderr = strings.NewReader(onlyColours.Replace(screen)), os.Stderr
	if err := cmd.Run(); err != nil {
		return err
	}
	full, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	picture, err := png.Decode(bytes.NewReader(full))
	if err != nil {
		return err
	}
	var small bytes.Buffer
	if err := (&png.Encoder{CompressionLevel: png.BestCompression}).Encode(&small, inFewColours(picture)); err != nil {
		return err
	}
	return os.WriteFile(path, small.Bytes(), 0o644)
}

// inFewColours keeps the commonest shades, which makes the file a fraction of the size.
func inFewColours(picture image.Image) image.Image {
	counts := map[uint32]int{}
	for y := range picture.Bounds().Dy() {
		for x := range picture.Bounds().Dx() {
			r, g, b, _ := picture.At(x, y).RGBA()
			counts[r>>12<<8|g>>12<<4|b>>12]++
		}
	}
	shades := slices.Sorted(maps.Keys(counts))
	slices.SortStableFunc(shades, func(a, b uint32) int { return counts[b] - counts[a] })
	var palette color.Palette
	for _, shade := range shades[:min(len(shades), 64)] {
		palette = append(palette, color.RGBA{uint8(shade >> 8 * 17), uint8(shade >> 4 & 15 * 17), uint8(shade & 15 * 17), 255})
	}
	few := image.NewPaletted(picture.Bounds(), palette)
	draw.Draw(few, few.Rect, picture, image.Point{}, draw.Src)
	return few
}
