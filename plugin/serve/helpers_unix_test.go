//go:build unix

package serve_test

import (
	"fmt"
	"os"
	"strings"
	"syscall"
)

// alive is false of a zombie too, which a container's first process may never collect.
func alive(pid int) bool {
	stat, _ := os.ReadFile(fmt.Sprintf("/proc/%d/stat", pid))
	return syscall.Kill(pid, 0) == nil && !strings.Contains(string(stat), ") Z ")
}

// shellServer replaces lcp by a script, whose case branches set the reply to each request.
func (p *project) shellServer(branches string) {
	p.t.Helper()
	p.sh("rm " + p.Bin + "/lcp")
	p.Script(p.Bin+"/lcp", `[ "$1" = --version ] && echo "lcp, version 2.0.1" && exit
while read -r line; do
	case $line in *'"id":'*) id=${line#*\"id\":} ;; *) continue ;; esac
	case $line in `+branches+` esac
	printf '{"jsonrpc":"2.0","id":%s,%s}\n' "${id%%,*}" "$reply"
done`)
}
