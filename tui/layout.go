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
	height  int
}

func textBlock(page render.Page, text string) block {
	return block{lines: wrap(page, text), scrolls: true}
}

// fit draws the blocks in the height. Long ones shrink first, then the empty
// lines between them go, and only then do the short ones shrink.
func (m *model) fit(blocks []block, height int) []string {
	for i := range blocks {
		if blocks[i].height = len(blocks[i].lines); blocks[i].list != nil {
			blocks[i].height = blocks[i].list.height()
		}
	}
	blocks = slices.DeleteFunc(blocks, func(b block) bool { return b.height == 0 })
	if len(blocks) == 0 {
		return nil
	}
	shrink(blocks, height, 5)
	for i := range blocks {
		blocks[i].joined = blocks[i].joined || i == 0 || total(blocks) > height
	}
	shrink(blocks, height, 3)

	var lines []string
	focus := 0
	m.hiddenText, m.textPage, m.cursorCut = 0, height, false
	for _, b := range blocks {
		if !b.joined {
			lines = append(lines, "")
		}
		if b.list == nil {
			lines = append(lines, m.drawText(b)...)
			continue
		}
		drawn, cut := b.list.draw(b.height)
		lines, m.cursorCut = append(lines, drawn...), m.cursorCut || cut
		if b.list.cursor == b.list.anchor {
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

// spare is how many lines a block can give up. One list of several gives most.
func (b block) spare(floor int) int {
	switch {
	case b.list != nil && b.list.heading != "":
		return b.height - 3 // the heading, and a row with its reason
	case b.list != nil || b.scrolls:
		return b.height - floor
	}
	return 0
}

// shrink takes lines from whichever block has most to spare, until all fit or none has any.
func shrink(blocks []block, height, floor int) {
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

// drawText shows the part of a text that is scrolled to.
func (m *model) drawText(b block) []string {
	if b.height == len(b.lines) {
		return b.lines
	}
	shown := b.height - 1
	hidden := len(b.lines) - shown
	m.hiddenText, m.textPage = max(m.hiddenText, hidden), min(m.textPage, shown)
	from := min(m.scroll, hidden)
	if b.tail {
		from = hidden - from
	}
	return append(slices.Clone(b.lines[from:from+shown]), outOfView(from, hidden-from))
}
