package probe

// KnownFailure is the outcome of a launch that the files alone show to fail. It runs nothing,
// so it misses a crash, and a program that waits for approval.
func (s *Survey) KnownFailure() (outcome Outcome, fails bool) {
	if problem := s.ConfigProblem(); problem != nil {
		return Outcome{ConfigProblem: problem}, true
	}
	if failure := s.scanFlaw(); failure != nil {
		return Outcome{ScanFailure: failure}, true
	}
	for _, l := range s.Launchers {
		if l.Flaw == nil {
			return Outcome{}, false
		}
		outcome.PassedOver = append(outcome.PassedOver, Attempt{Launcher: l, Failure: l.Flaw})
	}
	return outcome, true
}

func (s *Survey) scanFlaw() *Failure {
	switch {
	case s.ScanFault != nil:
		return envFailure(s.ScanFault)
	case s.Scan == nil:
		return nil
	case s.Scan.Fault != nil:
		return envFailure(s.Scan.Fault)
	}
	return programFlaw(s.Host, s.Scan.Python)
}
