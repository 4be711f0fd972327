package spirv

import "fmt"

// Damage is a way in which the container of instructions can be broken.
type Damage uint8

// The kinds of damage.
const (
	BadHeader     Damage = iota + 1 // the magic number is wrong, or text follows it
	BadWordCount                    // an instruction claims no words at all
	Truncated                       // the file ends inside the header or an instruction
	TrailingBytes                   // what follows the last instruction is not one
	TooLarge                        // the file is larger than MaxSize
)

// Error says where decoding stopped, and why.
type Error struct {
	Kind   Damage
	Offset int
	Cause  string
}

// Error returns the cause, without the offset.
func (e *Error) Error() string { return e.Cause }

// FileOffset returns the first byte that could not be decoded.
func (e *Error) FileOffset() int { return e.Offset }

func damaged(kind Damage, offset int, format string, args ...any) *Error {
	return &Error{kind, offset, fmt.Sprintf(format, args...)}
}
