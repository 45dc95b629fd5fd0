// Racy has a data race if it is given an argument, and is then killed like a server.
package main

import (
	"os"
	"time"
)

var count int

func main() {
	if len(os.Args) == 1 {
		return
	}
	go func() { count++ }()
	time.Sleep(200 * time.Millisecond)
	count++
	time.Sleep(200 * time.Millisecond)
	self, _ := os.FindProcess(os.Getpid())
	_ = self.Kill()
}
