package doctor

import (
	"lcp-configure/config/shell"
	"lcp-configure/probe"
	"lcp-configure/probe/install"
)

// installFix gets a working lcp.
func installFix(e *Evidence) Fix {
	if plans := e.installer().Plans(); len(plans) > 0 {
		return Install{Plan: plans[0]}
	}
	if e.installer().NewestIsTooOld() { // another installer would get the same release
		return nil
	}
	return GetInstaller{}
}

// reinstallFix repairs a launcher in its environment, or else installs another.
func reinstallFix(e *Evidence, attempt probe.Attempt) Fix {
	if plan, found := e.installer().InPlace(attempt); found {
		return Install{Plan: plan}
	}
	return installFix(e)
}

// upgradeFix upgrades the chosen launcher.
func upgradeFix(e *Evidence) Fix {
	return reinstallFix(e, probe.Attempt{Launcher: *e.launcher, Failure: &probe.Failure{Kind: probe.TooOld}})
}

// systemCertificatesFix has uv use the system's certificates, which include those of a proxy that intercepts TLS.
func systemCertificatesFix(e *Evidence) Fix {
	if _, found := e.Host.LookPath("uv"); !found {
		return installFix(e)
	}
	return Install{Plan: install.Plan{Label: "Install lcp with uv", Script: shell.Run("uv", "tool", "install", "--system-certs", "lcp")}}
}
