package safetext

import (
	"io"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
)

func emitted(writes ...string) (lines []string) {
	w := NewLineWriter(func(line string) { lines = append(lines, line) })
	for _, text := range writes {
		_, _ = io.WriteString(w, text)
	}
	w.Flush()
	w.Flush()
	return lines
}

func TestLineWriterMasksHoweverTheStreamIsSplit(t *testing.T) {
	t.Parallel()
	const stream = "get https://bob:S3CRET@host/r\r\n\n50%\rlast https://bob:S3 CRET@host/é"
	want := []string{"get https://***@host/r\r", "\n", "\n", "50%\r", "last https://***@host/é\n"}
	random := rand.New(rand.NewPCG(1, 1))
	for range 200 {
		var writes []string
		for rest := stream; rest != ""; {
			n := random.IntN(min(20, len(rest)) + 1)
			writes, rest = append(writes, rest[:n]), rest[n:]
		}
		if got := emitted(writes...); !slices.Equal(got, want) {
			t.Fatalf("writes %q gave %q", writes, got)
		}
	}
}

func TestLineWriterShowsNoPartOfASecretAtTheLimit(t *testing.T) {
	t.Parallel()
	for _, login := range []string{"https://bob:S3CRET@host", "https://bob:S3 CR ET@host", "https://" + strings.Repeat("S3", 2000) + "@host"} {
		for _, inside := range []int{5, 15, 18, len(login) - 5, len(login), len(login) + cutMargin - 8} {
			front := strings.Repeat("a ", maxLineBytes)[:maxLineBytes-inside-1] + " "
			got := emitted(front+login, strings.Repeat(" b", maxLineBytes), " S3 is skipped\nnext\n")
			if len(got) != 2 || strings.Contains(got[0], "S3") || len(got[0]) < maxLineBytes/2 || got[1] != "next\n" {
				t.Errorf("%d bytes of %.30s: got %d lines, and the first ends in %q", inside, login, len(got), got[0][max(0, len(got[0])-60):])
			}
		}
	}
}

func TestLineWriterIsBoundedOnALineWithoutEnd(t *testing.T) {
	t.Parallel()
	var out strings.Builder
	w := NewLineWriter(func(line string) { out.WriteString(line) })
	for range 1000 {
		_, _ = io.WriteString(w, strings.Repeat("x", 10_000))
	}
	if cap(w.pending) > 2*maxLineBytes || out.String() != "[long line truncated]\n" {
		t.Errorf("it buffers %d bytes, and wrote %.100q", cap(w.pending), out.String())
	}
}
