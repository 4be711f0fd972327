package container

import (
	"slices"

	"github.com/binspect/binspect/internal/finding"
	"github.com/binspect/binspect/internal/spirv"
	"github.com/binspect/binspect/internal/spirv/check/rule"
	"github.com/binspect/binspect/internal/spirv/grammar"
)

// Trust says how far an instruction can be relied on.
type Trust uint8

// The degrees of trust.
const (
	Sound Trust = iota
	// Misleading is an instruction that can be read, but whose result id would
	// make those after it seem faulty.
	Misleading
	// Unreadable is one with a wrong word count, which puts all that follows in doubt.
	Unreadable
)

// Read checks the encoding of an instruction, and sets the context's Operands. The
// driver calls it before any other check sees the instruction.
func Read(c *rule.Context, in spirv.Instruction) Trust {
	result := in.Op().ResultWord()
	end, plain := in.Op().PlainForm(len(in.Words))
	if plain && len(c.Redefinitions) == 0 && (result == 0 || in.Words[result] != 0 && in.Words[result] < c.Bound) {
		c.Operands = in.IDs(result+1, end)
		return Sound
	}
	return readInFull(c, in)
}

func readInFull(c *rule.Context, in spirv.Instruction) Trust {
	fit := c.ReadOperands(in)
	switch {
	case fit == spirv.FitExact:
	case fit == spirv.FitUnknown:
		unknown(c, in)
	case c.Miscounted(in, fit):
		wrongWordCount(c, in, fit)
		return Unreadable
	}
	if !in.Op().HasResult() {
		return Sound
	}
	id := in.Result()
	if id == 0 {
		c.Report(idBound, in.Pos).Say("%v has the result id 0, but ids start at 1", in.Op())
		return Misleading
	}
	if uint32(id) >= c.Bound {
		outOfBound(c, in)
	}
	if len(c.Redefinitions) > 0 && c.DefPos(id) != in.Pos {
		redefinition(c, in)
		return Misleading // its uses would be taken for uses of the first definition
	}
	return Sound
}

var wordCount = rule.Declare(rule.Container, finding.Rule{
	Name: "word-count", Severity: finding.Error,
	Summary: "An instruction's word count is 0, or does not fit its operands.",
	Explanation: `The word count is the only way to find the next instruction, so all that follows a
wrong one may be misread. The rest of the function is therefore not checked. "binspect hex --at
OFFSET" shows the words around it.`,
})

func wrongWordCount(c *rule.Context, in spirv.Instruction, fit spirv.Fit) {
	fault := c.Report(wordCount, in.Pos).Garbles()
	if fit == spirv.FitShort {
		fault.Say("%v has a word count of %d, too few for its operands", in.Op(), len(in.Words))
		return
	}
	operands, _ := c.AppendOperands(nil, in)
	excess := slices.IndexFunc(operands, func(o spirv.Operand) bool { return o.Kind == grammar.KindRaw })
	fault.Say("%v has a word count of %d, but its operands end after %d",
		in.Op(), len(in.Words), operands[excess].Start)
}

var idBound = rule.Declare(rule.Container, finding.Rule{
	Name: "id-bound", Severity: finding.Error,
	Summary: "A result id is 0 or not below the header's bound, or the bound is over 4,194,303.",
	Explanation: `Consumers size their tables by the bound, so an id beyond it is written out of range.
A tool that adds instructions must raise the bound. If the bound is too large, "spirv-opt
--compact-ids" numbers the ids without gaps.`,
})

func outOfBound(c *rule.Context, in spirv.Instruction) {
	if c.First(idBound, 0) {
		largest := c.Survey().LargestID
		c.Report(idBound, in.Pos, in.Result()).OncePer(0).
			Say("%v is not below the header's id bound, %d", rule.Mention(in), c.Bound).
			Note("the largest id is %v, so the bound must be at least %d", largest, uint64(largest)+1)
	}
}

var idRedefined = rule.Declare(rule.Container, finding.Rule{
	Name: "id-redefined", Severity: finding.Error,
	Summary: "Two instructions have the same result id.",
	Explanation: `An id is defined once in the whole module, not once in each function. This often
follows from copying a block or a function without giving the copy fresh ids.`,
})

func redefinition(c *rule.Context, in spirv.Instruction) {
	earlier := c.Def(in.Result())
	c.Report(idRedefined, in.Pos, in.Result()).Garbles().
		Say("%v is defined again, by an %v", in.Result(), in.Op()).
		Note("its first definition is the %v at %#x", earlier.Op(), earlier.Offset())
}
