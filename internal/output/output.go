// Package output writes files whole or not at all. The bytes go to a
// temporary file beside the target, which takes the target's name only when
// all of them have been written.
package output

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
)

// maxLinks is how many symbolic links are followed, as in Linux.
const maxLinks = 40

// WriteFile makes or replaces the file at path with what write produces. If
// anything fails, the file is as it was. A replaced file keeps its mode, and a
// symbolic link keeps pointing at it. Devices and pipes are written directly.
//
// The writer is not buffered. Its errors, like all others, name path.
func WriteFile(path string, write func(io.Writer) error) error {
	target, old, err := resolve(path)
	if err != nil {
		return failure(path, err)
	}
	if old != nil && !old.Mode().IsRegular() {
		return writeDirectly(path, write)
	}
	if old != nil {
		// A rename would replace a file that its owner has made read-only.
		f, err := os.OpenFile(target, os.O_WRONLY, 0)
		if err != nil {
			return failure(path, err)
		}
		_ = f.Close() // Nothing was written.
	}
	dir, _ := filepath.Split(target)
	return writeTemporary(dir, path, old, write, func(temporary string) error {
		return os.Rename(temporary, target)
	})
}

// IsStream reports whether [WriteFile] would add to what is at path, as it does
// for a device or a pipe, and not replace it.
func IsStream(path string) bool {
	_, old, _ := resolve(path) // The write will report an error.
	return old != nil && !old.Mode().IsRegular() && !old.IsDir()
}

// resolve follows symbolic links to the file that they name, and describes it
// if it exists. It stops at /dev/stdout and its like: they lead to a file that
// is already open, perhaps for appending, and must not be replaced.
func resolve(path string) (string, fs.FileInfo, error) {
	for range maxLinks {
		info, err := os.Lstat(path)
		if errors.Is(err, fs.ErrNotExist) {
			return path, nil, nil
		}
		if isDescriptor(path) && err == nil {
			return path, descriptor{info}, nil
		}
		if err != nil || info.Mode()&fs.ModeSymlink == 0 {
			return path, info, err
		}
		link, err := os.Readlink(path)
		if err != nil {
			return "", nil, err
		}
		if !filepath.IsAbs(link) {
			dir, _ := filepath.Split(path)
			link = dir + link
		}
		path = link
	}
	return "", nil, errors.New("too many levels of symbolic links")
}

func isDescriptor(path string) bool {
	return path == "/dev/stdout" || path == "/dev/stderr" ||
		strings.HasPrefix(path, "/dev/fd/") || strings.HasPrefix(path, "/proc/self/fd/")
}

// A descriptor describes an open file as a device, whatever it leads to.
type descriptor struct{ fs.FileInfo }

func (descriptor) Mode() fs.FileMode { return fs.ModeDevice }

func writeDirectly(path string, write func(io.Writer) error) error {
	f, err := os.OpenFile(path, os.O_WRONLY|os.O_APPEND, 0)
	if err != nil {
		return failure(path, err)
	}
	return writeAndClose(f, path, write)
}

func writeAndClose(f *os.File, path string, write func(io.Writer) error) error {
	w := &writer{file: f, path: path}
	err := write(w)
	closeErr := f.Close()
	switch {
	case w.err != nil:
		return w.err
	case err != nil:
		return err
	}
	return failure(path, closeErr)
}

// A writer remembers its first failure, so that a caller who overlooks it
// cannot pass off half a file as whole.
type writer struct {
	file *os.File
	path string
	err  error
}

func (w *writer) Write(data []byte) (int, error) {
	if w.err != nil {
		return 0, w.err
	}
	n, err := w.file.Write(data)
	w.err = failure(w.path, err)
	return n, w.err
}

// failure restates a system error, if there is one, as about path.
func failure(path string, err error) error {
	if err == nil {
		return nil
	}
	if cause := errors.Unwrap(err); cause != nil {
		err = cause
	}
	return &fs.PathError{Op: "write", Path: path, Err: err}
}
