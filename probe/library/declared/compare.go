package declared

import (
	"fmt"
	"slices"
	"strings"
)

// Comparison is a project's runtime dependencies held against one environment.
type Comparison struct {
	Missing []Mismatch
	Drifted []Mismatch
	// Judged counts the dependencies that were found right, missing or drifted.
	// With none, the comparison is no evidence either way.
	Judged int
}

// Mismatch is a dependency that is not installed as the project wants it.
type Mismatch struct {
	Name       string
	NormalName string
	// Wanted is a locked version ("1.0", or "1.0 or 1.1"), a specifier (">=1"), or empty for any.
	Wanted string
	// Installed is empty for a missing package.
	Installed string
	// File is the lock or manifest that wants it.
	File string
}

// Fits reports that nothing is missing and nothing has drifted.
func (c Comparison) Fits() bool { return len(c.Missing) == 0 && len(c.Drifted) == 0 }

// String says what is wrong, in words that follow an environment's name.
func (m Mismatch) String() string {
	if m.Installed == "" {
		return "lacks " + m.Name
	}
	return fmt.Sprintf("has %s %s, not %s", m.Name, m.Installed, strings.TrimPrefix(m.Wanted, "=="))
}

// Summary words the first few mismatches, and counts the rest.
func (c Comparison) Summary(limit int) string {
	all := slices.Concat(c.Drifted, c.Missing)
	var parts []string
	for _, mismatch := range all[:min(limit, len(all))] {
		parts = append(parts, mismatch.String())
	}
	if len(all) > limit {
		parts = append(parts, fmt.Sprintf("differs in %d more", len(all)-limit))
	}
	return strings.Join(parts, ", and ")
}

// Compare holds the runtime dependencies against what is installed: at the locked
// versions, or within the declared ranges where the lock has none.
func (p Project) Compare(target Target, installed func(normalName string) (version string, ok bool)) Comparison {
	var comparison Comparison
	for _, requirement := range p.Dependencies {
		constraints := target.constraints(requirement)
		if len(constraints) == 0 {
			continue
		}
		if versions := target.versions(requirement.Locked); len(versions) > 0 {
			constraints = []Constraint{{Specifier: "==" + strings.Join(versions, "||=="), File: p.Lock}}
		}
		version, present := installed(requirement.NormalName)
		deciding, verdict := judge(constraints, version)
		mismatch := Mismatch{Name: requirement.Name, NormalName: requirement.NormalName, Wanted: deciding.Specifier, File: deciding.File}
		if deciding.File == p.Lock {
			mismatch.Wanted = strings.NewReplacer("||==", " or ", "==", "").Replace(deciding.Specifier)
		}
		switch {
		case !present:
			comparison.Missing = append(comparison.Missing, mismatch)
		case verdict == no:
			mismatch.Installed = version
			comparison.Drifted = append(comparison.Drifted, mismatch)
		case verdict == unknown:
			continue
		}
		comparison.Judged++
	}
	return comparison
}

// judge also returns the constraint that rules the version out, or else the first.
func judge(constraints []Constraint, version string) (deciding Constraint, verdict truth) {
	verdict = yes
	for _, constraint := range constraints {
		verdict = min(verdict, satisfies(version, constraint.Specifier))
		if verdict == no {
			return constraint, no
		}
	}
	return constraints[0], verdict
}

// constraints returns those that certainly apply, or none unless the package is certainly required.
func (t Target) constraints(requirement Requirement) (applying []Constraint) {
	required := false
	for _, constraint := range requirement.Constraints {
		if t.evaluate(constraint.Marker) == yes {
			applying = append(applying, constraint)
			required = required || !constraint.LimitOnly
		}
	}
	if !required || requirement.CondaOnly {
		return nil
	}
	return applying
}

// versions returns the locked versions that may apply, each once.
func (t Target) versions(pins []Pin) (versions []string) {
	for _, pin := range pins {
		if t.evaluate(pin.Marker) != no {
			versions = append(versions, pin.Version)
		}
	}
	slices.Sort(versions)
	return slices.Compact(versions)
}
