//go:build !unix

package locate

import "os"

// ownedByOtherUser is always false on Windows, where a file's information has no owner.
func ownedByOtherUser(os.FileInfo) bool { return false }
