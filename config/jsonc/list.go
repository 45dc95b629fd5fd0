package jsonc

import "slices"

// replaceElements edits a list around the elements that stay, so that its comments stay too.
func (d *Document) replaceElements(wanted []Value, path []string) error {
	list, _ := d.Get(path...)
	places := placesAmong(wanted, list.Elements())
	for slices.Contains(places, unwanted) {
		var err error
		if places, err = d.dropUnwanted(path, places); err != nil {
			return err
		}
	}
	if last := len(wanted) - 1; last >= 0 && !slices.Contains(places, last) {
		list, _ = d.Get(path...)
		if err := d.add(list, nil, wanted[last]); err != nil {
			return err
		}
		places = append(places, last)
	}
	list, _ = d.Get(path...)
	var splices []splice
	next := 0
	for i, element := range list.Elements() {
		for _, value := range wanted[next:places[i]] {
			splices = append(splices, d.insertion(element, value))
		}
		next = places[i] + 1
	}
	return d.splice(splices...)
}

const unwanted = -1

// placesAmong gives each element its index among the wanted values, in rising order, or else unwanted.
func placesAmong(wanted, elements []Value) (places []int) {
	identity := func(v Value) string { return string(v.Kind()) + v.String() }
	indexes := map[string][]int{}
	for i, value := range wanted {
		indexes[identity(value)] = append(indexes[identity(value)], i)
	}
	next := 0
	for _, element := range elements {
		place, candidates := unwanted, indexes[identity(element)]
		if i, _ := slices.BinarySearch(candidates, next); i < len(candidates) {
			place, next = candidates[i], candidates[i]+1
		}
		places = append(places, place)
	}
	return places
}

// dropUnwanted removes at least half of them, and returns the places of the
// elements that are left. Neighbours share spacing, so they cannot go in one step.
func (d *Document) dropUnwanted(path []string, places []int) (left []int, err error) {
	list, _ := d.Get(path...)
	all := items(list)
	var splices []splice
	dropped := false
	for i, place := range places {
		if dropped = place == unwanted && !dropped; dropped {
			splices = append(splices, d.removal(list, all, i)...)
		} else {
			left = append(left, place)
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
