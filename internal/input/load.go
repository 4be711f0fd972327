// Package input turns the paths on a command line into the bytes of modules.
// It searches directories, undoes the forms that modules are saved in, and
// names the cause when a file holds none.
package input

import (
	"bytes"
	"errors"
	"io"
	"slices"
	"strconv"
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
	s, err := open(p, stdin)
	if err != nil {
		return nil, err
	}
	defer s.close()
	modules, err := load(s, p.expected())
	cause, holdsNone := errors.AsType[*Error](err)
	if holdsNone && cause.Offset >= 0 {
		cause.Form = s.form("")
	}
	if holdsNone && p.hasExtension(".mlrt") {
		// The format has no magic number.
		return nil, newError(Unknown, "", -1, "by its name this is MLRT bytecode, which TensorFlow's newer runtime "+
			"uses in place of BEF; binspect does not read it")
	}
	for i := range modules {
		modules[i].Form = s.form(modules[i].Form)
	}
	return modules, err
}

// load reads a source. Unless a module is expected, it takes more evidence to
// see one, and its absence is no error.
func load(s *source, expected bool) ([]Module, error) {
	format := formatOf(s.data)
	isBEF := hasPrefix(s.data, OpeningBEF) || format == BEF && expected
	if format == SPIRV || isBEF {
		return loadBinary(s, format)
	}
	head := decodeText(s.data)
	if err := savedAsText(head); err != nil {
		return nil, err
	}
	if isText(head) {
		found, err := loadText(s, expected)
		modules := slices.DeleteFunc(found, func(m Module) bool { return m.Format == "" })
		switch {
		case err != nil:
			return nil, err
		case len(modules) > 0:
			nameModules(modules)
			return modules, nil
		case len(found) > 0 && expected:
			return nil, errHoldsModules("an array")
		}
	}
	switch {
	case !expected:
		return nil, ErrSkipped
	case isText(head):
		return nil, explainText(head)
	}
	if err := s.fill(namedReach); err != nil {
		return nil, err
	}
	return nil, explainBinary(s.data)
}

func loadBinary(s *source, format Format) ([]Module, error) {
	limit := int64(MaxBEF)
	if format == SPIRV {
		limit = MaxSPIRV
	}
	if err := s.fillAll(limit); err != nil {
		return nil, err
	}
	if err := mangled(s.data, format); err != nil {
		return nil, err
	}
	return []Module{{Format: format, Data: s.data}}, nil
}

// loadText returns the modules of a text form, and none for other text. An array
// that has modules among other data is among them, without a format.
func loadText(s *source, expected bool) ([]Module, error) {
	reach := int64(foundReach)
	if expected && s.size <= maxText { // a larger one is only to be refused
		reach = namedReach
	}
	if err := s.fill(reach); err != nil {
		return nil, err
	}
	text := decodeText(s.data)
	modules, err := parseText(text, expected)
	startsModule := modules != nil || err != nil
	if startsModule && !s.done {
		if err := s.fillAll(maxText); err != nil {
			return nil, err
		}
		text = decodeText(s.data)
		modules, err = parseText(text, expected)
	}
	// Prose that quotes the start of a dump is not a damaged dump.
	mayBeProse := modules == nil && !expected
	if err == nil || mayBeProse {
		return modules, nil
	}
	if len(text) != len(s.data) || s.packed {
		err.Offset = -1 // It counts decoded bytes; the message has the line.
	}
	return nil, err
}

// A standard is how much evidence it takes to see a module in a text.
type standard struct{ expected bool }

// accepts judges the bytes that a text spells out. Documents and tests quote the
// first lines of modules, so what is quoted in a file that a search met must be whole.
func (s standard) accepts(data []byte, quoted bool) bool {
	if s.expected {
		return plausible(data)
	}
	return Convincing(data) && (!quoted || complete(data))
}

// parseText returns the modules that text spells out, up to the first fault.
func parseText(text []byte, expected bool) ([]Module, *Error) {
	for _, parse := range []func([]byte, standard) ([]Module, *Error){parseDumps, parseArrays, parseBase64} {
		if modules, err := parse(text, standard{expected}); modules != nil || err != nil {
			return modules, err
		}
	}
	return nil, nil
}

// nameModules makes the names of several modules distinct, as the two arms of
// an #if may not be. A lone module needs no name, and has it in its form.
func nameModules(modules []Module) {
	if len(modules) == 1 {
		m := &modules[0]
		m.Name, m.Form = "", strings.TrimSpace(m.Form+" "+m.Name)
		return
	}
	seen := make(map[string]bool, len(modules))
	for i := range modules {
		m := &modules[i]
		if m.Name == "" || seen[m.Name] {
			m.Name += "#" + strconv.Itoa(i+1)
		}
		seen[m.Name] = true
	}
}

// decodeText drops a byte-order mark, and turns the UTF-16 that one announces
// into UTF-8.
func decodeText(data []byte) []byte {
	// These decoders replace what they cannot read, and do not fail.
	text, _, _ := transform.Bytes(unicode.BOMOverride(transform.Nop), data)
	return text
}

// isText tells text from binary data by the rule that Git and grep use.
func isText(head []byte) bool { return bytes.IndexByte(head, 0) < 0 }
