package repair_test

import (
	"math/rand/v2"
	"reflect"
	"slices"
	"testing"

	"lcp-configure/config"
	"lcp-configure/probe"
	"lcp-configure/probe/doctor"
	"lcp-configure/probe/probetest"
	"lcp-configure/probe/repair"
)

func TestAProposedRemedyApprovesNoProgram(t *testing.T) {
	t.Parallel()
	box := probetest.New(t)
	box.Commit(box.Write(".lcp-config.json", "{}"))
	lcp := box.Venv("../elsewhere").InstallLCP(probetest.LCP{})
	read := func() *probe.Survey {
		return probe.Discover(probe.Request{Host: box.Host(), Dir: box.Project, Config: config.Find(box.Host(), box.Project)})
	}
	change, err := repair.Propose(read(), doctor.Remedy{Set: []doctor.Setting{{Key: config.KeyCommand, Values: []string{lcp}}}})
	if err != nil {
		t.Fatal(err)
	}
	if refusals := change.ProbePrograms(t.Context()); len(refusals) != 1 || refusals[0].Failure.Pending == nil {
		t.Errorf("the program was run: %v", refusals)
	}
	if err := change.Save(t.Context()); err != nil || len(read().PendingApprovals(t.Context())) != 1 {
		t.Errorf("saving approved it, or failed: %v", err)
	}
}

func TestJoinKeepsBothRemediesOrRefuses(t *testing.T) {
	t.Parallel()
	random := rand.New(rand.NewPCG(1, 2))
	remedy := func() (r doctor.Remedy) {
		for _, key := range config.Keys {
			switch n := random.IntN(8); n {
			case 0:
				r.Unset = append(r.Unset, key)
			case 1, 2:
				r.Set = append(r.Set, doctor.Setting{Key: key, Values: []string{string(rune('a' + n))}})
			}
		}
		return r
	}
	effects := func(r doctor.Remedy) map[config.Key][]string {
		all := map[config.Key][]string{}
		for _, key := range r.Unset {
			all[key] = nil
		}
		for _, setting := range r.Set {
			all[setting.Key] = setting.Values
		}
		return all
	}
	for range 500 {
		a, b := remedy(), remedy()
		want, agree := effects(a), true
		for key, values := range effects(b) {
			earlier, taken := want[key]
			want[key], agree = values, agree && (!taken || slices.Equal(earlier, values))
		}
		both, ok := repair.Join(a, b)
		if ok != agree || ok && (!reflect.DeepEqual(effects(both), want) || len(both.Set)+len(both.Unset) != len(want)) {
			t.Fatalf("%v and %v gave %v, %v", a, b, both, ok)
		}
	}
}
