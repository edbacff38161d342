//go:build !cgo

package storage

import (
	"context"
	"errors"
)

func sqlite(_ context.Context, path string, _ access) (dialect, error) {
	return dialect{name: path}, errors.New("this program was built without cgo, which SQLite needs: " +
		"install a C compiler (gcc or clang) and build it again with CGO_ENABLED=1, or use PostgreSQL")
}
