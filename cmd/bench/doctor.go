package main

import "time"

func benchDoctor(b bench) {
	setUps := b.setUps()
	header("`doctor`", "Server", "Time", "Bare start and scan", "Ratio")
	for _, s := range setUps {
		doctor := func(config string, code int) sample {
			return func() time.Duration {
				s.box.Write(".lcp-config.json", config)
				return b.process(s.box, code, b.ours(s.box, "doctor"))()
			}
		}
		healthy := doctor(`{"expose": ["demo"]}`, 0) // so that both scan the same package
		m := medians(b.scale.slowRounds, b.start(s.box, s.bare, true), b.cold(s.box, healthy), healthy,
			doctor(`{"expose": ["demo"], "command": "/gone/lcp"}`, 0), b.cold(s.box, doctor(`{"scan_python": "/gone/python"}`, 1)))
		for i, what := range []string{"healthy, first run", "healthy, later runs", "dead `command`", "deleted scan interpreter, first run"} {
			row(what, s.name, ms(m[i+1]), ms(m[0]), ratio(m[i+1], m[0]))
		}
	}
}
