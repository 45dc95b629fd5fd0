package tui

import "slices"

type blockKind int

const (
	fixedKind blockKind = iota
	textKind
	optionalKind // a text that is shown whole or not at all
	listKind
	headedListKind
)

// block is a part of the screen. A list or a text gives up lines when there are too few.
type block struct {
	kind         blockKind
	full, height int
	draw         func(height int) []string
	joined       bool // no empty line comes before it
	focused      bool // it has the cursor
}

func fixedBlock(lines []string, focused bool) block {
	return block{full: len(lines), focused: focused, draw: func(int) []string { return lines }}
}

// fit draws the blocks in the height, with an empty line after each where there is room.
func fit(blocks []block, height int) (lines []string) {
	blocks = append(slices.DeleteFunc(slices.Clone(blocks), func(b block) bool { return b.full == 0 }), fixedBlock(nil, false))
	assignHeights(blocks, height)
	focus := 0
	for i, b := range blocks {
		if b.kind == optionalKind && b.height == 0 {
			continue
		}
		if !b.joined && i > 0 {
			lines = append(lines, "")
		}
		lines = append(lines, b.draw(b.height)...)
		if b.focused {
			focus = len(lines)
		}
	}
	// In a tiny window, keep the part with the cursor.
	from := max(focus-max(height, 1), 0)
	return lines[from:min(from+max(height, 1), len(lines))]
}

// assignHeights shrinks long blocks first, then drops the empty lines over headings, then shrinks short blocks.
// The other empty lines go late: they tell the parts apart. A headed list needs three lines to show a row with its reason.
func assignHeights(blocks []block, height int) {
	for i := range blocks {
		blocks[i].height = blocks[i].full
	}
	join := func(may func(i int) bool) {
		for i := 1; i < len(blocks) && totalHeight(blocks) > height; i++ {
			blocks[i].joined = blocks[i].joined || may(i)
		}
	}
	shrink(blocks, height, minHeights{headedListKind: 3})
	dropOptional(blocks, height)
	shrink(blocks, height, minHeights{headedListKind: 3, listKind: 5, textKind: 8})
	join(func(i int) bool { return blocks[i].kind == headedListKind })
	shrink(blocks, height, minHeights{headedListKind: 3, listKind: 3, textKind: 5})
	join(func(i int) bool { return i == len(blocks)-1 }) // the line over the keys
	shrink(blocks, height, minHeights{headedListKind: 2, listKind: 3, textKind: 5})
	join(func(i int) bool { return blocks[i-1].height < blocks[i-1].full && blocks[i-1].kind != headedListKind })
	join(func(int) bool { return true })
	shrink(blocks, height, minHeights{headedListKind: 2, listKind: 3, textKind: 3})
}

// dropOptional leaves out the optional texts if the rest needs their lines, and lets the lists grow back.
func dropOptional(blocks []block, height int) {
	if totalHeight(blocks) <= height {
		return
	}
	for i, b := range blocks {
		blocks[i].height = b.full
		if b.kind == optionalKind {
			blocks[i].height = 0
		}
	}
	shrink(blocks, height, minHeights{headedListKind: 3})
}

func totalHeight(blocks []block) (sum int) {
	for i, b := range blocks {
		sum += b.height
		if !b.joined && i > 0 {
			sum++
		}
	}
	return sum
}

// minHeights has the kinds of block that may shrink.
type minHeights map[blockKind]int

// shrink takes lines from whichever block has most to spare, until all fit or none has any.
func shrink(blocks []block, height int, minimum minHeights) {
	for over := totalHeight(blocks) - height; over > 0; over-- {
		tallest, most := -1, 1
		for i, b := range blocks {
			if least, shrinks := minimum[b.kind]; shrinks && b.height-least >= most {
				tallest, most = i, b.height-least
			}
		}
		if tallest < 0 {
			return
		}
		blocks[tallest].height--
	}
}
