package jsonc

import "bytes"

// An item is the text of an object's member or a list's element. add and removal
// are each other's inverse, byte for byte, and share no state.
type item struct {
	start, end int
	comma      int // the one that follows, or 0
}

func items(container Value) []item {
	var all []item
	include := func(first, last Value) {
		it := item{start: first.node.StartOffset, end: last.node.EndOffset}
		if next := it.end + len(last.node.AfterExtra); container.text[next] == ',' {
			it.comma = next
		}
		all = append(all, it)
	}
	for _, member := range container.Members() {
		include(member.key, member.Value)
	}
	for _, element := range container.Elements() {
		include(element, element)
	}
	return all
}

// add appends a member, or with no name an element, after any comments.
func (d *Document) add(container Value, name *string, value any) error {
	siblings, closer := items(container), container.node.EndOffset-1
	outer := d.layoutAt(container.node.StartOffset)
	style := d.nextLayout(container, siblings)
	text, err := style.encode(value)
	if err != nil {
		return err
	}
	if name != nil {
		text = quote(*name) + ": " + text
	}
	at, lead := d.skipBack(closer, space), " "
	if len(siblings) == 0 && at == container.node.StartOffset+1 {
		return d.splice(splice{at, at, style.lineBreak() + text}, splice{closer, closer, outer.lineBreak()})
	}
	if style.newline != "" {
		lead = style.lineBreak()
		if end := d.skipBlanks(at); end < closer {
			at = end
		}
	}
	if len(siblings) == 0 {
		return d.splice(splice{at, at, lead + text})
	}
	last := siblings[len(siblings)-1]
	if last.comma != 0 {
		return d.splice(splice{at, at, lead + text + ","})
	}
	return d.splice(splice{last.end, last.end, ","}, splice{at, at, lead + text})
}

// nextLayout is the layout of an item that follows the siblings.
func (d *Document) nextLayout(container Value, siblings []item) layout {
	if len(siblings) > 0 {
		last := siblings[len(siblings)-1]
		if d.startsLine(last.start) {
			return d.layoutAt(last.start)
		}
		if !endsInLineComment(d.text[last.end : container.node.EndOffset-1]) {
			return layout{}
		}
	}
	style := d.layoutAt(container.node.StartOffset)
	style.indent += style.step
	return style
}

// removal takes one of a container's items out.
func (d *Document) removal(container Value, all []item, index int) []splice {
	it, closer := all[index], container.node.EndOffset-1
	if it.comma != 0 && d.skipBlanks(it.end) == it.comma {
		it.end = it.comma + 1
	}
	cut := d.withSpacing(it, container)
	switch {
	case len(all) == 1 && d.onlySpaceAround(it, container):
		if d.startsLine(closer) && d.lineBreakBefore(closer) >= cut.end {
			return []splice{cut, {start: d.lineBreakBefore(closer), end: closer}}
		}
	case it.comma >= it.end:
		return []splice{cut, {start: it.comma, end: it.comma + 1}}
	case it.comma == 0 && index > 0:
		return []splice{{start: all[index-1].comma, end: all[index-1].comma + 1}, cut}
	}
	return []splice{cut}
}

// withSpacing widens an item to the whitespace that belongs to it.
func (d *Document) withSpacing(it item, container Value) splice {
	next := d.skipBlanks(it.end)
	endsLine, endsContainer := d.text[next] == '\r' || d.text[next] == '\n', next == container.node.EndOffset-1
	switch {
	case !endsLine && !endsContainer:
		return splice{start: it.start, end: next}
	case !d.startsLine(it.start):
		return splice{start: d.skipBack(it.start, " \t"), end: it.end}
	case endsLine || !endsInLineComment(d.text[container.node.StartOffset:it.start]):
		return splice{start: d.lineBreakBefore(it.start), end: it.end}
	}
	return splice{start: it.start, end: next}
}

func (d *Document) onlySpaceAround(it item, container Value) bool {
	return d.skipBack(it.start, space) == container.node.StartOffset+1 &&
		len(bytes.TrimLeft(d.text[it.end:container.node.EndOffset-1], space)) == 0
}

func endsInLineComment(text []byte) bool {
	var last token
	for t := range tokens(text) {
		last = t
	}
	return last.kind == tokenLineComment
}
