// Package input turns the paths on a command line into the bytes of modules.
// It searches directories, undoes the forms that modules are saved in, and
// names the cause when a file holds none.
package input

import (
	"bytes"
	"errors"
	"io"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// A Module is the binary form of one SPIR-V module or BEF file. Only its
// magic number has been checked.
type Module struct {
	Name   string // of its array, when a header holds several
	Format Format
	Data   []byte // starts at a multiple of 8 in memory
	Form   string // how it was saved, as in "gzip" or "xxd dump"; empty for a plain binary
}

// Load returns the modules in a file: at least one, or an error. The error is
// ErrSkipped, an *Error, or what the system said, and never names the file.
func Load(p Path, stdin io.Reader) ([]Module, error) {
	if p.Name == Stdin {
		return load(newSource(stdin), true)
	}
	f, err := Open(p)
	if err != nil {
		return nil, err
	}
	defer f.Close() //nolint:errcheck // Nothing was written.
	return load(newSource(f), p.expected())
}

// load reads a source. Unless a module is expected, it takes more evidence to
// see one, and its absence is no error.
func load(s *source, expected bool) ([]Module, error) {
	if err := s.fill(headSize); err != nil {
		return nil, err
	}
	if hasPrefix(s.data, magicGzip) {
		return loadGzip(s, expected)
	}
	return loadPlain(s, expected)
}

func loadGzip(packed *source, expected bool) ([]Module, error) {
	s, err := packed.inflate()
	if err == nil {
		err = s.fill(headSize)
	}
	if err != nil {
		return nil, skipUnless(expected, err)
	}
	modules, err := loadPlain(s, expected)
	for i, m := range modules {
		modules[i].Form = strings.TrimPrefix(m.Form+", gzip", ", ")
	}
	if cause, ok := errors.AsType[*Error](err); ok && cause.Kind == Container {
		cause.Message += ", after gunzip"
	}
	return modules, err
}

func loadPlain(s *source, expected bool) ([]Module, error) {
	format := formatOf(s.data)
	if format == SPIRV || hasPrefix(s.data, OpeningBEF) || format == BEF && expected {
		return loadBinary(s, format)
	}
	head := decodeText(s.data)
	if err := savedAsText(head); err != nil {
		return nil, err
	}
	isText := bytes.IndexByte(head, 0) < 0
	if !isText && !expected {
		return nil, ErrSkipped
	}
	reach := int64(foundReach)
	if expected {
		reach = namedReach
	}
	if err := s.fill(reach); err != nil {
		return nil, skipUnless(expected, err)
	}
	if !isText {
		return nil, explainBinary(s.data)
	}
	return loadText(s, expected)
}

func loadBinary(s *source, format Format) ([]Module, error) {
	if err := s.fillAll(MaxSize); err != nil {
		return nil, err
	}
	if err := mangled(s.data, format); err != nil {
		return nil, err
	}
	return []Module{{Format: format, Data: s.data}}, nil
}

// loadText reads a saved form that begins within what has been read.
func loadText(s *source, expected bool) ([]Module, error) {
	text := decodeText(s.data)
	modules, err := parseText(text, expected)
	if !s.done && (modules != nil || err != nil) {
		if err := s.fillAll(maxText); err != nil {
			return nil, err
		}
		text = decodeText(s.data)
		modules, err = parseText(text, expected)
	}
	switch {
	case modules == nil && !expected:
		// Prose that quotes the start of a dump is not a damaged dump.
		return nil, ErrSkipped
	case err != nil:
		if len(text) != len(s.data) {
			err.Offset = -1 // It counts decoded bytes; the message has the line.
		}
		return nil, err
	case modules == nil:
		return nil, explainText(text)
	}
	return modules, nil
}

// parseText returns the modules that text spells out, up to the first fault.
func parseText(text []byte, expected bool) ([]Module, *Error) {
	accept := convincing
	if expected {
		accept = plausible
	}
	if modules, err := parseDump(text, accept); modules != nil || err != nil {
		return modules, err
	}
	return parseArrays(text, accept)
}

// decodeText drops a byte-order mark, and turns the UTF-16 that one announces
// into UTF-8.
func decodeText(data []byte) []byte {
	// These decoders replace what they cannot read, and do not fail.
	text, _, _ := transform.Bytes(unicode.BOMOverride(transform.Nop), data)
	return text
}

func skipUnless(expected bool, err error) error {
	if expected {
		return err
	}
	return ErrSkipped
}
