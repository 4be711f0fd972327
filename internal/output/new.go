package output

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"unicode"

	"github.com/binspect/binspect/internal/prose"
)

// maxStem and maxExtension leave room for a number within the 255 bytes that
// file systems allow a name.
const (
	maxStem      = 200
	maxExtension = 16
)

// A Directory takes new files. It is for one goroutine at a time.
type Directory struct {
	Path string
	// taken holds the last number that each name was given. To count from 1 again
	// would take quadratic time for many files of one name.
	taken map[string]int
}

// WriteNew adds a file to the directory, which it makes if need be, and returns
// the file's path. The name may come from anywhere: it is made safe, and given the
// next free number if it is taken. If anything fails, no file is left.
func (d *Directory) WriteNew(name string, write func(io.Writer) error) (path string, err error) {
	dir := d.Path
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return "", failure(dir, err)
	}
	if !os.IsPathSeparator(dir[len(dir)-1]) {
		dir += string(os.PathSeparator)
	}
	stem, extension := safeName(name)
	err = writeTemporary(dir, dir+stem+extension, nil, write, func(temporary string) error {
		path, err = d.reserve(dir+stem, extension)
		if err != nil {
			return err
		}
		err = os.Rename(temporary, path)
		if err != nil {
			_ = os.Remove(path) // The rename's error is the one to report.
		}
		return err
	})
	if err != nil {
		return "", err
	}
	return path, nil
}

// reserve makes an empty file under the first free name. Renaming alone would
// replace what another program has just made.
func (d *Directory) reserve(stem, extension string) (string, error) {
	if d.taken == nil {
		d.taken = map[string]int{}
	}
	name := stem + extension
	for {
		d.taken[name]++
		path := name
		if number := d.taken[name]; number > 1 {
			path = stem + "-" + strconv.Itoa(number) + extension
		}
		f, err := create(path)
		if err == nil {
			return path, f.Close()
		}
		if !errors.Is(err, fs.ErrExist) {
			return "", err
		}
	}
}

// safeName returns the parts of a name that stays in its directory on any
// system, is not hidden, and needs no quotes in a shell.
func safeName(name string) (stem, extension string) {
	name = strings.Map(func(r rune) rune {
		isSafe := unicode.IsLetter(r) || unicode.IsDigit(r) || r == '.' || r == '-'
		if isSafe {
			return r
		}
		return '_'
	}, name)
	name = strings.TrimRight(name, ".")
	extension = filepath.Ext(name)
	if len(extension) > maxExtension {
		extension = ""
	}
	stem = strings.TrimLeft(strings.TrimSuffix(name, extension), ".-")
	stem = strings.TrimRight(prose.Prefix(stem, maxStem), ".")
	if stem == "" || isReserved(stem) {
		stem = "_" + stem
	}
	return stem, extension
}

// isReserved reports whether Windows takes a name for a device's, as it does
// whatever follows a dot.
func isReserved(stem string) bool {
	device, _, _ := strings.Cut(strings.ToUpper(stem), ".")
	switch device {
	case "CON", "PRN", "AUX", "NUL":
		return true
	}
	isPort := strings.HasPrefix(device, "COM") || strings.HasPrefix(device, "LPT")
	return isPort && len(device) == 4 && unicode.IsDigit(rune(device[3]))
}
