package flow

import (
	"context"
	"slices"

	"lcp-configure/config"
	"lcp-configure/probe"
	"lcp-configure/probe/locate"
)

func (w *Wizard) pickExpose(d drafts) func() Screen {
	screen := Screen{Title: "Which libraries may an agent look up?", Sections: []Section{w.intro("Tick some to allow only those. Any import name can be typed.")}}
	picker := &Picker{
		Empty: "None ticked: every library is allowed.", ticked: d.chosen(config.KeyExpose),
		Submit: func(names []string) { w.answer(askExpose, set(config.KeyExpose, names...)) },
	}
	if suggested, _ := w.suggestion(askExpose, config.KeyExpose); len(suggested) > 0 {
		picker.ticked = suggested
	}
	return w.pickNames(d, screen, picker, nil)
}

func (w *Wizard) pickPreload(d drafts) func() Screen {
	screen := Screen{Title: "Which libraries should be ready at the start?", Sections: []Section{w.intro("Each is scanned before the server answers, so a large one slows every start.")}}
	picker := &Picker{
		Empty: "None ticked: each is scanned when first asked for.", ticked: d.chosen(config.KeyPreload),
		Submit: func(names []string) { w.answer(askPreload, set(config.KeyPreload, names...)) },
	}
	return w.pickNames(d, screen, picker, d.chosen(config.KeyExpose))
}

// pickNames fills a picker from the scan environment; with only, just with those names.
func (w *Wizard) pickNames(d drafts, screen Screen, picker *Picker, only []string) func() Screen {
	screen.Step, screen.Picker, screen.Busy = StepLibraries, picker, "Listing the installed packages"
	picker.ticked = slices.Clone(picker.ticked)
	picker.offer(only, nil, "")
	survey := d.answered.Survey()
	w.jobs.start(w.visit, func(ctx context.Context) func() {
		packages, known := scannedPackages(ctx, survey)
		return func() {
			absent := "not installed; a registry may supply it"
			if screen.Busy = ""; !known {
				absent = ""
				screen.Sections = append(screen.Sections, say("The scan interpreter does not run, so its packages cannot be listed."))
			}
			picker.offer(only, packages, absent)
		}
	})
	return func() Screen { return screen }
}

func scannedPackages(ctx context.Context, survey *probe.Survey) (packages []locate.Package, known bool) {
	scan := survey.Scan
	if scan == nil && survey.ScanFault == nil {
		if launcher, _ := survey.Pick(ctx, probe.LaunchOptions{}); launcher != nil {
			scan = new(survey.ScanFor(*launcher))
		}
	}
	if scan == nil {
		return nil, false
	}
	python, failure := survey.ProbeInterpreter(ctx, *scan)
	if failure != nil {
		return nil, false
	}
	return python.Packages(), true
}
