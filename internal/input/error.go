package input

import (
	"errors"
	"fmt"
)

// ErrSkipped is the result of loading a file of another kind that a directory
// search met.
var ErrSkipped = errors.New("not a SPIR-V or BEF file")

// A Kind is a reason why a file gives no module.
type Kind uint8

// The kinds of Error.
const (
	Unknown      Kind = iota // nothing that is recognized
	Empty                    // no bytes, or only white space
	AssemblyText             // SPIR-V assembly
	MLIRText                 // a program that has not been translated to BEF
	ShaderSource             // GLSL that has not been compiled
	LFSPointer               // what Git LFS leaves in place of a file
	Container                // a library, archive or cache that may hold modules
	TextMangled              // a module that went through a text conversion
	TooLarge                 // past one of the limits
	Malformed                // a saved form with a fault of its own
)

// An Error says why a file gives no module, and what to do about it.
type Error struct {
	Kind    Kind
	Format  Format // what the file was meant to be, if that can be told
	Form    string // "gzip" if Offset counts the bytes that were inflated
	Offset  int    // where the cause is in the file, or -1
	Message string // without the file's name
}

func (e *Error) Error() string { return e.Message }

// FileOffset returns where the cause is in the file, or -1 if it has no place.
func (e *Error) FileOffset() int { return e.Offset }

func newError(kind Kind, format Format, offset int, message string, args ...any) *Error {
	return &Error{Kind: kind, Format: format, Offset: offset, Message: fmt.Sprintf(message, args...)}
}
