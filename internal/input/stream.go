package input

import (
	"bytes"
	"io"
	"os"
)

// A Stream is the bytes that a file stands for, whatever they are.
type Stream struct {
	Name string // as in Module
	Form string // as in Module
	// Reader is an *io.SectionReader if the bytes can be read at any offset.
	Reader io.Reader
}

// Read is Load for files that need not be modules, nor fit in memory. It
// undoes gzip and the text forms, and calls visit for each array of a header,
// or else once. The stream is good until visit returns.
func Read(p Path, stdin io.Reader, visit func(Stream)) error {
	s, err := open(p, stdin)
	if err != nil {
		return err
	}
	defer s.close()
	modules, err := spelledOut(s, p.expected())
	if err != nil {
		return err
	}
	nameModules(modules)
	for _, m := range modules {
		visit(Stream{m.Name, s.form(m.Form), bytes.NewReader(m.Data)})
	}
	if modules == nil {
		visit(Stream{"", s.form(""), s.whole()})
	}
	return nil
}

// spelledOut returns the modules of a text form, and none for any other file.
func spelledOut(s *source, expected bool) ([]Module, error) {
	if !isText(decodeText(s.data)) {
		return nil, nil
	}
	return loadText(s, expected)
}

// whole returns a reader of the input from its start.
func (s *source) whole() io.Reader {
	if s.done {
		return io.NewSectionReader(bytes.NewReader(s.data), 0, int64(len(s.data)))
	}
	if f, ok := s.r.(*os.File); ok && s.size > 0 {
		// Standard input need not have been at the start of its file.
		if position, err := f.Seek(0, io.SeekCurrent); err == nil {
			start := position - int64(len(s.data))
			return io.NewSectionReader(f, start, s.size-start)
		}
	}
	return io.MultiReader(bytes.NewReader(s.data), s.r)
}
