package tui

import (
	"slices"

	"lcp-configure/tui/render"
)

// block is a part of the screen. A list or a text gives up lines when there are too few.
type block struct {
	lines   []string
	list    *list
	scrolls bool
	tail    bool // its end is what matters
	joined  bool // no empty line comes before it
	focused bool // it has the cursor, and is no list
	height  int
}

func (b block) fullHeight() int {
	if b.list != nil {
		return b.list.height()
	}
	return len(b.lines)
}

func (b block) isCut() bool { return b.height < b.fullHeight() }

func (b block) isHeaded() bool { return b.list != nil && b.list.heading != "" }

func textBlock(page render.Page, text string) block {
	return block{lines: wrap(page, text), scrolls: true}
}

// squeeze gives each block its height. Long ones shrink first, then the empty lines over
// headings go, then the short ones shrink. The other empty lines go late: they tell the parts apart.
func squeeze(blocks []block, height int) {
	closeUp := func(may func(i int) bool) {
		for i := 1; i < len(blocks) && total(blocks) > height; i++ {
			blocks[i].joined = blocks[i].joined || may(i)
		}
	}
	shrink(blocks, height, floors{headed: 3, list: 5, text: 8})
	closeUp(func(i int) bool { return blocks[i].isHeaded() })
	shrink(blocks, height, floors{headed: 3, list: 3, text: 5})
	closeUp(func(i int) bool { return i == len(blocks)-1 }) // the one over the keys
	shrink(blocks, height, floors{headed: 2, list: 3, text: 5})
	closeUp(func(i int) bool { return blocks[i-1].isCut() && !blocks[i-1].isHeaded() })
	closeUp(func(int) bool { return true })
	shrink(blocks, height, floors{headed: 2, list: 3, text: 3})
}

// fit draws the blocks in the height, with an empty line after each where there is room.
func (m *model) fit(blocks []block, width, height int) []string {
	for i := range blocks {
		blocks[i].height = blocks[i].fullHeight()
	}
	blocks = append(slices.DeleteFunc(blocks, func(b block) bool { return b.height == 0 }), block{})
	squeeze(blocks, height)

	var lines []string
	focus := 0
	m.cutTexts, m.cursorCut = nil, false
	for i, b := range blocks {
		if !b.joined && i > 0 {
			lines = append(lines, "")
		}
		if b.list == nil {
			lines = append(lines, m.drawText(i, b, width)...)
		} else {
			drawn, cut := b.list.draw(b.height)
			lines, m.cursorCut = append(lines, drawn...), m.cursorCut || cut
		}
		if b.focused || b.list != nil && b.list.cursor == b.list.anchor {
			focus = len(lines)
		}
	}
	// In a tiny window, keep the part with the cursor.
	from := max(focus-max(height, 1), 0)
	return lines[from:min(from+max(height, 1), len(lines))]
}

func total(blocks []block) int {
	sum := 0
	for i, b := range blocks {
		if sum += b.height; !b.joined && i > 0 {
			sum++
		}
	}
	return sum
}

// floors are the heights that blocks do not shrink below. A headed list takes
// three lines for its heading and a row with its reason, and two without the reason.
type floors struct{ headed, list, text int }

// spare is how many lines a block can give up. One list of several gives most.
func (b block) spare(floor floors) int {
	switch {
	case b.isHeaded():
		return b.height - floor.headed
	case b.list != nil:
		return b.height - floor.list
	case b.scrolls:
		return b.height - floor.text
	}
	return 0
}

// shrink takes lines from whichever block has most to spare, until all fit or none has any.
func shrink(blocks []block, height int, floor floors) {
	for over := total(blocks) - height; over > 0; over-- {
		richest := 0
		for i := range blocks {
			if blocks[i].spare(floor) >= blocks[richest].spare(floor) {
				richest = i
			}
		}
		if blocks[richest].spare(floor) <= 0 {
			return
		}
		blocks[richest].height--
	}
}
