//go:build !windows

package locate

func readRegistrations() []registration { return nil }
