package filewatch

import (
	"encoding/binary"

	"golang.org/x/sys/unix"
)

// A witness notices whether this host reads a file before it next changes it. That tells a program which copies
// the old contents from one that happens to write the same again.
type witness struct{ queue int }

// callWitness returns nil if the file cannot be watched.
func callWitness(path string) *witness {
	queue, err := unix.InotifyInit1(unix.IN_NONBLOCK | unix.IN_CLOEXEC)
	if err != nil {
		return nil
	}
	if _, err := unix.InotifyAddWatch(queue, path, unix.IN_ACCESS|unix.IN_MODIFY|unix.IN_ONESHOT); err != nil {
		_ = unix.Close(queue)
		return nil
	}
	return &witness{queue: queue}
}

// dismiss ends the watch, and reports whether the first event was a read.
func (w *witness) dismiss() (sawRead bool) {
	defer unix.Close(w.queue)
	var first unix.InotifyEvent
	event := make([]byte, unix.SizeofInotifyEvent)
	if _, err := unix.Read(w.queue, event); err != nil {
		return false // there was none
	}
	_, err := binary.Decode(event, binary.NativeEndian, &first)
	return err == nil && first.Mask&unix.IN_ACCESS != 0
}
