package jsonc

import "slices"

// replaceElements edits a list around the elements that stay, so that its comments stay too.
func (d *Document) replaceElements(wanted []Value, path []string) error {
	list, _ := d.Get(path...)
	indexes := matchIndexes(wanted, list.Elements())
	for slices.Contains(indexes, unwanted) {
		var err error
		if indexes, err = d.dropUnwanted(path, indexes); err != nil {
			return err
		}
	}
	if last := len(wanted) - 1; last >= 0 && !slices.Contains(indexes, last) {
		list, _ = d.Get(path...)
		if err := d.add(list, nil, wanted[last]); err != nil {
			return err
		}
		indexes = append(indexes, last)
	}
	list, _ = d.Get(path...)
	var splices []splice
	next := 0
	for i, element := range list.Elements() {
		for _, value := range wanted[next:indexes[i]] {
			splices = append(splices, d.insertion(element, value))
		}
		next = indexes[i] + 1
	}
	return d.splice(splices...)
}

const unwanted = -1

// matchIndexes gives each element its index among the wanted values, in rising order, or else unwanted.
func matchIndexes(wanted, elements []Value) (matches []int) {
	identity := func(v Value) string { return string(v.Kind()) + v.String() }
	indexes := map[string][]int{}
	for i, value := range wanted {
		indexes[identity(value)] = append(indexes[identity(value)], i)
	}
	next := 0
	for _, element := range elements {
		index, candidates := unwanted, indexes[identity(element)]
		if i, _ := slices.BinarySearch(candidates, next); i < len(candidates) {
			index, next = candidates[i], candidates[i]+1
		}
		matches = append(matches, index)
	}
	return matches
}

// dropUnwanted removes at least half of the unwanted elements, and returns the indexes of the
// elements that are left. Neighbours share spacing, so they cannot go in one step.
func (d *Document) dropUnwanted(path []string, indexes []int) (left []int, err error) {
	list, _ := d.Get(path...)
	all := items(list)
	var splices []splice
	dropped := false
	for i, index := range indexes {
		dropped = index == unwanted && !dropped
		if dropped {
			splices = append(splices, d.removal(list, all, i)...)
		} else {
			left = append(left, index)
		}
	}
	return left, d.splice(splices...)
}

// insertion puts a value before an element.
func (d *Document) insertion(element, value Value) splice {
	at, gap := element.node.StartOffset, " "
	if d.startsLine(at) {
		gap = d.layoutAt(at).lineBreak()
	}
	return splice{at, at, string(value.source()) + "," + gap}
}
