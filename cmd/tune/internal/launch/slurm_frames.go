package launch

import (
	"bufio"
	"bytes"
	"encoding/base64"
	"encoding/binary"
	"errors"
	"hash/crc32"
	"io"
	"slices"
)

// srun passes on lines, to which a site's prolog may add its own. So a supervisor's messages travel in frames: lines
// of a mark and base64. Each holds the checksum of all the bytes so far, which shows a frame that is damaged, lost,
// doubled or out of order.

const (
	frameMark = "tune-frame "
	// frameData keeps a frame below the 1,024 bytes at which Slurm breaks a line.
	frameData = 690
)

var errDamagedFrame = errors.New("the trial's output was damaged on its way through srun")

type frameWriter struct {
	to  io.Writer
	sum uint32
}

func (w *frameWriter) Write(p []byte) (int, error) {
	lines := []byte{'\n'} // a prolog may have left its line open
	for data := range slices.Chunk(p, frameData) {
		w.sum = crc32.Update(w.sum, crc32.IEEETable, data)
		frame := append(binary.BigEndian.AppendUint32(nil, w.sum), data...)
		lines = append(lines, frameMark...)
		lines = base64.StdEncoding.AppendEncode(lines, frame)
		lines = append(lines, '\n')
	}
	_, err := w.to.Write(lines)
	return len(p), err
}

// A frameReader gives only bytes that were written, with no gap before them.
type frameReader struct {
	from *bufio.Reader
	sum  uint32
	data []byte
	err  error
}

func (r *frameReader) Read(p []byte) (int, error) {
	for len(r.data) == 0 {
		if r.err != nil {
			return 0, r.err
		}
		r.data, r.err = r.next()
	}
	n := copy(p, r.data)
	r.data = r.data[n:]
	return n, nil
}

// next reads a line, which holds no data if it is no frame.
func (r *frameReader) next() ([]byte, error) {
	line, err := r.from.ReadBytes('\n')
	_, encoded, marked := bytes.Cut(line, []byte(frameMark))
	if err != nil || !marked {
		return nil, err
	}
	frame, err := base64.StdEncoding.AppendDecode(nil, encoded)
	if err != nil || len(frame) < crc32.Size {
		return nil, errDamagedFrame
	}
	data := frame[crc32.Size:]
	r.sum = crc32.Update(r.sum, crc32.IEEETable, data)
	if r.sum != binary.BigEndian.Uint32(frame) {
		return nil, errDamagedFrame
	}
	return data, nil
}
