package serve_test

import "golang.org/x/sys/windows"

func alive(pid int) bool {
	process, err := windows.OpenProcess(windows.SYNCHRONIZE, false, uint32(pid))
	if err != nil {
		return false
	}
	defer windows.Close(process)
	event, _ := windows.WaitForSingleObject(process, 0)
	return event != windows.WAIT_OBJECT_0
}
