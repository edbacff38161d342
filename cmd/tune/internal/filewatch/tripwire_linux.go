package filewatch

import (
	"os"
	"runtime/debug"
	"syscall"
)

// A tripwire notices that this host has emptied a file, however soon the same bytes were written again. It is
// a private mapping of the file's first page with one byte changed, which Linux discards when the file is emptied.
// The file itself is not touched. The mapping also keeps a new file from getting the old one's inode number.
type tripwire struct {
	page []byte
	mark byte
}

// setTripwire returns nil if the file cannot be mapped.
func setTripwire(file *os.File) *tripwire {
	page, err := syscall.Mmap(int(file.Fd()), 0, 1, syscall.PROT_READ|syscall.PROT_WRITE, syscall.MAP_PRIVATE)
	if err != nil {
		return nil
	}
	t := &tripwire{page: page}
	isSet := isMapped(func() {
		t.mark = ^page[0]
		page[0] = t.mark
	})
	if !isSet {
		t.remove()
		return nil
	}
	return t
}

func (t *tripwire) isTripped() bool {
	var first byte
	hasPage := isMapped(func() { first = t.page[0] })
	return !hasPage || first != t.mark
}

func (t *tripwire) remove() { _ = syscall.Munmap(t.page) } // it fails only on what is no mapping

// isMapped makes an access to a mapping, and reports whether it worked. One to an empty file is a fault.
func isMapped(access func()) (worked bool) {
	defer debug.SetPanicOnFault(debug.SetPanicOnFault(true))
	defer func() { worked = recover() == nil }()
	access()
	return true
}
