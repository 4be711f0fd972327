package output

import (
	"io"
	"io/fs"
	"math/rand/v2"
	"os"
	"slices"
	"strconv"
	"sync"
)

// unfinished lists the temporary files and directories. Its lock is held while one
// is made or given its name, so Abort finds each either whole or still temporary.
var unfinished struct {
	sync.Mutex
	files []*os.File
	dirs  []string
}

// Abort removes the files that are being written, for a program that is about to
// end on a signal. Those writes and all later ones never return, so that none is
// reported as a failure.
func Abort() {
	unfinished.Lock()
	for _, f := range unfinished.files {
		discard(f)
	}
	for _, dir := range unfinished.dirs {
		_ = os.RemoveAll(dir) // There is no one left to tell.
	}
}

// Scratch makes a private directory, which lasts until remove or [Abort] is called.
func Scratch() (dir string, remove func(), err error) {
	unfinished.Lock()
	defer unfinished.Unlock()
	dir, err = os.MkdirTemp("", "binspect-")
	if err != nil {
		return "", nil, err
	}
	unfinished.dirs = append(unfinished.dirs, dir)
	return dir, func() {
		unfinished.Lock()
		defer unfinished.Unlock()
		unfinished.dirs = slices.DeleteFunc(unfinished.dirs, func(other string) bool { return other == dir })
		_ = os.RemoveAll(dir) // The work that was done in it stands.
	}, nil
}

// writeTemporary fills a new file in dir, which is empty or ends in a
// separator, and hands its name to publish. The file has the mode of like, if
// that is not nil. Errors name path.
func writeTemporary(dir, path string, like fs.FileInfo, write func(io.Writer) error, publish func(string) error) error {
	f, err := begin(dir)
	if err != nil {
		return failure(path, err)
	}
	if like != nil {
		_ = f.Chmod(like.Mode().Perm()) // It fails where files have no modes, as on FAT.
	}
	err = writeAndClose(f, path, write)

	unfinished.Lock()
	defer unfinished.Unlock()
	unfinished.files = slices.DeleteFunc(unfinished.files, func(other *os.File) bool { return other == f })
	if err == nil {
		err = failure(path, publish(f.Name()))
	}
	if err != nil {
		discard(f)
	}
	return err
}

func begin(dir string) (*os.File, error) {
	unfinished.Lock()
	defer unfinished.Unlock()
	// os.CreateTemp would make the file private, whatever the umask says.
	f, err := create(dir + ".binspect-" + strconv.FormatUint(rand.Uint64(), 36) + ".tmp")
	if err == nil {
		unfinished.files = append(unfinished.files, f)
	}
	return f, err
}

// create makes a file under a name that nothing has, not even a link.
func create(path string) (*os.File, error) {
	return os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
}

// discard closes the file first, as Windows does not remove an open one. The
// failure that led here is the one worth reporting.
func discard(f *os.File) {
	_ = f.Close()
	_ = os.Remove(f.Name())
}
