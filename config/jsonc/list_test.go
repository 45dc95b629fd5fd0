package jsonc

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"
)

// commentedList is a document with one list, which holds comments.
func commentedList(random *rand.Rand, names []string) string {
	gaps := []string{"", " ", "\n  ", " // note\n  ", " /* note */ ", "\r\n\t"}
	var text strings.Builder
	text.WriteString(`{"list": [/* note */`)
	for i, name := range names {
		fmt.Fprintf(&text, "%s%q", gaps[random.IntN(len(gaps))], name)
		if random.IntN(8) == 0 {
			text.WriteString(gaps[random.IntN(len(gaps))])
		}
		if i < len(names)-1 || random.IntN(4) == 0 {
			text.WriteString(",")
		}
	}
	return text.String() + gaps[random.IntN(len(gaps))] + "]}"
}

func randomNames(random *rand.Rand, count int) []string {
	names := make([]string, count)
	for i := range names {
		names[i] = fmt.Sprint("n", random.IntN(count+2))
	}
	return names
}

func TestAListTakesAnyValuesAndKeepsItsComments(t *testing.T) {
	t.Parallel()
	random := rand.New(rand.NewPCG(5, 6))
	for range 3000 {
		text, wanted := commentedList(random, randomNames(random, random.IntN(8))), randomNames(random, random.IntN(8))
		doc, err := Parse([]byte(text))
		if err == nil {
			err = doc.Set(wanted, "list")
		}
		if err != nil {
			t.Fatalf("%q: %v", text, err)
		}
		if list, _ := doc.Get("list"); !list.Equal(wanted) || strings.Count(string(doc.Bytes()), "note") != strings.Count(text, "note") {
			t.Fatalf("%q set to %q is %q", text, wanted, doc.Bytes())
		}
	}
}

func BenchmarkReplaceACommentedList(b *testing.B) {
	for _, count := range []int{1500, 15000} {
		random := rand.New(rand.NewPCG(5, 6))
		text, wanted := commentedList(random, randomNames(random, count)), randomNames(random, count)
		b.Run(fmt.Sprint(count), func(b *testing.B) {
			for b.Loop() {
				doc, _ := Parse([]byte(text))
				if err := doc.Set(wanted, "list"); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
