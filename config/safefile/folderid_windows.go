package safefile

import (
	"fmt"
	"os"

	"golang.org/x/sys/windows"
)

// FolderID identifies a folder across renames; it is empty if the system cannot.
// Only NTFS has a 64-bit file index that lasts and is not reused.
func FolderID(dir string) string {
	folder, err := os.Open(dir)
	if err != nil {
		return ""
	}
	defer folder.Close()
	handle := windows.Handle(folder.Fd())
	var fileSystem [windows.MAX_PATH + 1]uint16
	err = windows.GetVolumeInformationByHandle(handle, nil, 0, nil, nil, nil, &fileSystem[0], uint32(len(fileSystem)))
	var info windows.ByHandleFileInformation
	if err != nil || windows.UTF16ToString(fileSystem[:]) != "NTFS" || windows.GetFileInformationByHandle(handle, &info) != nil {
		return ""
	}
	return fmt.Sprintf("%x-%x.%x", info.VolumeSerialNumber, info.FileIndexHigh, info.FileIndexLow)
}
