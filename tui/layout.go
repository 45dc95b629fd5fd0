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
	shrink(blocks, height, 4, 7)
	for i := range blocks {
		blocks[i].joined = blocks[i].joined || i == 0 || total(blocks) > height
	}
	shrink(blocks, height, 3, 2)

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

// shrink takes lines from whichever block is furthest above its floor, until all fit or none is.
func shrink(blocks []block, height, listFloor, textFloor int) {
	for i := range blocks {
		if b := &blocks[i]; b.list != nil || b.scrolls {
			b.height = min(b.height, max(height, listFloor, textFloor))
		}
	}
	for over := total(blocks) - height; over > 0; over-- {
		var tallest *block
		most := 0
		for i, b := range blocks {
			spare := 0
			if b.list != nil {
				spare = b.height - listFloor
			} else if b.scrolls {
				spare = b.height - textFloor
			}
			if spare > most {
				tallest, most = &blocks[i], spare
			}
		}
		if tallest == nil {
			return
		}
		tallest.height--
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
