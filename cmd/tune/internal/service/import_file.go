package service

import (
	"context"
	"fmt"

	"github.com/tune/tune/cmd/tune/internal/optuna"
	"github.com/tune/tune/cmd/tune/internal/sheet"
)

// ImportFile imports a sheet, or a study of Optuna's SQLite file, into a study that is open.
func (s *Study) ImportFile(ctx context.Context, path string, amend bool) (Imported, error) {
	imported, err := s.importFile(ctx, path, amend)
	if err != nil {
		return Imported{}, fmt.Errorf("%s: %w", path, err)
	}
	return imported, nil
}

func (s *Study) importFile(ctx context.Context, path string, amend bool) (Imported, error) {
	if source, isDatabase := optuna.Locate(path); isDatabase {
		from, err := source.Read(ctx, s.view.Name)
		if err != nil {
			return Imported{}, fileError(err)
		}
		return s.importOptuna(ctx, from)
	}
	file, err := sheet.Open(path)
	if err != nil {
		return Imported{}, &UsageError{Err: err}
	}
	defer file.Close()
	return s.Import(ctx, file, amend)
}
