package filewatch

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/cespare/xxhash/v2"

	"github.com/tune/tune/cmd/tune/internal/text"
)

// A contents remembers the digests of files by their stamps, so that a large file is read once and not at each start.
type contents struct {
	salt  string
	cache string // the path of the file that keeps known between runs
	known map[string]stamped
	dirty bool
}

type stamped struct {
	Stamp  stamp  `json:"stamp"`
	Digest string `json:"digest"`
}

func openContents(folder, salt string) *contents {
	cache := filepath.Join(folder, ".digests-"+text.Digest(salt))
	c := &contents{salt: salt, cache: cache, known: map[string]stamped{}}
	if saved, err := os.ReadFile(c.cache); err == nil {
		_ = json.Unmarshal(saved, &c.known) // what is missing is read again
	}
	return c
}

// digest is empty for a file that does not exist.
func (c *contents) digest(path string) (string, error) {
	now := stampOf(path)
	if now == "" {
		return "", nil
	}
	if known := c.known[path]; known.Stamp == now {
		return known.Digest, nil
	}
	file, err := os.Open(path)
	if errors.Is(err, fs.ErrPermission) { // a program may be run, or a file be read through sudo
		return "unreadable", nil
	}
	if err != nil {
		return "", err
	}
	defer file.Close()
	// Nobody forges collisions here, so the hash is one that keeps up with the disk.
	hash := xxhash.New()
	if _, err := io.Copy(hash, file); err != nil {
		return "", err
	}
	digest := text.Digest(fmt.Sprint(c.salt, hash.Sum64()))
	c.known[path] = stamped{Stamp: now, Digest: digest}
	c.dirty = true
	return digest, nil
}

func (c *contents) save() {
	if c.dirty {
		saved, _ := json.Marshal(c.known)       // it has only text
		_ = os.WriteFile(c.cache, saved, 0o666) // without it, the next start reads the files again
		c.dirty = false
	}
}
