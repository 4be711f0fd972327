package debuginfo

import (
	"github.com/binspect/binspect/internal/finding"
	"github.com/binspect/binspect/internal/prose"
	"github.com/binspect/binspect/internal/spirv"
	"github.com/binspect/binspect/internal/spirv/check/rule"
	"github.com/binspect/binspect/internal/spirv/grammar"
)

var debugPosition = rule.Declare(rule.DebugInfo, finding.Rule{
	Name: "debug-position", Severity: finding.Error,
	Summary: "A line or a column is not in the source text, or a range ends before it starts.",
	Explanation: `If DebugSource holds the text, every position must lie in it. Lines count from 1. A #line
directive, or text that was embedded before its includes were expanded, can put the two at odds.`,
})

// The values of some enumerated operands, which are the same in both sets.
const (
	encodingSigned   = 4
	encodingUnsigned = 6
	tagStructure     = 1 // and 0 is a class
)

// numberIn reads a number, which the older set gives as a literal and the newer as a constant.
func numberIn(c *rule.Context, set grammar.ExtSet, operand spirv.ID) uint64 {
	if set == grammar.ExtOpenCLDebugInfo {
		return uint64(operand)
	}
	value, _ := c.IntConstant(operand)
	return value
}

func namedNumber(c *rule.Context, in spirv.Instruction, name string) uint64 {
	return numberIn(c, c.ExtSet(in.Set()), c.ExtOperand(in, name))
}

func (d described) badValue(c *rule.Context) *rule.Fault {
	return c.Report(debugOperand, d.Pos, d.Result())
}

// debugValues judges an instruction whose operands are of the right kinds.
func debugValues(c *rule.Context, d described) {
	switch d.Number() {
	case grammar.DebugLine:
		lineRange(c, d)
	case grammar.DebugTypeVector:
		partCount(c, d, "Component Count")
	case grammar.DebugTypeMatrix:
		partCount(c, d, "Vector Count")
	case grammar.DebugTypeArray:
		arrayLengths(c, d)
	case grammar.DebugTypeEnum:
		if size, _ := c.IntConstant(c.ExtOperand(d.Instruction, "Size")); size == 0 {
			d.badValue(c).Say("%v has the size 0", d)
		}
	case grammar.DebugTypeInheritance:
		inherits(c, d)
	case grammar.DebugValue:
		indexes(c, d)
	case grammar.DebugFunctionDefinition:
		definition(c, d)
	case grammar.DebugTypeVectorIdEXT, grammar.DebugTypeCooperativeMatrixKHR:
		needsVersion(c, d, 101)
	}
	if i, operands := d.signature.source, d.Arguments(); i >= 0 {
		inText(c, d, operands[i], numberIn(c, d.set, operands[i+1]), numberIn(c, d.set, operands[i+2]))
	}
}

func needsVersion(c *rule.Context, d described, since uint64) {
	if version := versionOf(c, d.Set()); version < since {
		c.Report(extendedSet, d.Pos, d.Result(), d.Set()).OncePer(uint32(d.Set())).
			Say("%v needs version %d of %v, and the module imports version %d", d, since, d.set, version)
	}
}

func partCount(c *rule.Context, d described, name string) {
	if n := namedNumber(c, d.Instruction, name); n < 1 || n > 4 {
		d.badValue(c).Say("%v has the %s %d", d, name, n).Note("it must be from 1 to 4")
	}
}

// basicTypeOf returns the encoding and the size of a debug variable, or 0 if its type is not a basic one.
func basicTypeOf(c *rule.Context, variable spirv.Instruction) (encoding, size uint64) {
	typ := c.Def(c.ExtOperand(variable, "Type"))
	if kindOf(c, variable, typ) != basicType {
		return 0, 0
	}
	size, _ = c.IntConstant(c.ExtOperand(typ, "Size"))
	return namedNumber(c, typ, "Encoding"), size
}

func arrayLengths(c *rule.Context, d described) {
	for _, id := range d.Arguments()[len(d.signature.fixed):] {
		def := c.Def(id)
		if !def.Op().IsConstant() {
			if encoding, size := basicTypeOf(c, def); encoding != encodingUnsigned || size != 32 && size != 64 {
				d.badValue(c).About(id).
					Say("a length of %v is %v, which is not an unsigned integer of 32 or 64 bits", d, id)
				return
			}
		} else if length, known := c.IntConstant(id); d.set == grammar.ExtOpenCLDebugInfo && (!known || length == 0) {
			d.badValue(c).About(id).Say("a length of %v is %v, which is not an OpConstant above 0", d, id)
			return
		}
	}
}

func indexes(c *rule.Context, d described) {
	for _, id := range d.Arguments()[len(d.signature.fixed):] {
		if def := c.Def(id); !def.Op().IsConstant() {
			if encoding, _ := basicTypeOf(c, def); encoding != encodingSigned && encoding != encodingUnsigned {
				d.badValue(c).About(id).Say("an index of %v is %v, which is not an integer", d, id)
				return
			}
		}
	}
}

func inherits(c *rule.Context, d described) {
	for _, role := range [...]string{"Child", "Parent"} {
		if id := c.ExtOperand(d.Instruction, role); id != 0 && namedNumber(c, c.Def(id), "Tag") > tagStructure {
			d.badValue(c).About(id).Say("the %s of %v is %v, which is neither a class nor a struct", role, d, id)
			return
		}
	}
}

func definition(c *rule.Context, d described) {
	switch f, named := c.In.Function, c.ExtOperand(d.Instruction, "Definition"); {
	case f == nil:
	case named != f.ID:
		d.badValue(c).About(named, f.ID).
			Say("%v is for %v, but stands in %v", d, c.FunctionName(named), c.FunctionName(f.ID))
	case c.In.Block > 0:
		d.badValue(c).Say("%v is not in the first block of %v", d, c.FunctionName(f.ID)).
			Note("move it to block %v", c.Label(0))
	}
}

func lineRange(c *rule.Context, d described) {
	operands := d.Arguments() // there is one for nearly every statement, so they are not sought by name
	text := operands[0]
	firstLine, lastLine := numberIn(c, d.set, operands[1]), numberIn(c, d.set, operands[2])
	firstColumn, lastColumn := numberIn(c, d.set, operands[3]), numberIn(c, d.set, operands[4])
	switch {
	case firstLine == 0:
		c.Report(debugPosition, d.Pos, d.Result()).Say("%v starts at line 0", d).Note("lines count from 1")
	case lastLine < firstLine || lastLine == firstLine && lastColumn < firstColumn:
		c.Report(debugPosition, d.Pos, d.Result()).
			Say("%v ends at %d:%d, before its start at %d:%d", d, lastLine, lastColumn, firstLine, firstColumn)
	case inText(c, d, text, lastLine, lastColumn) && firstLine != lastLine:
		inText(c, d, text, firstLine, firstColumn)
	}
}

// inText reports whether a position is in a source, or that has no text. Line 0 stands for none.
func inText(c *rule.Context, d described, text spirv.ID, line, column uint64) bool {
	switch widths := c.DebugLineWidths(text); {
	case len(widths) == 0 || line == 0:
	case line > uint64(len(widths)):
		c.Report(debugPosition, d.Pos, d.Result(), text).OncePer(uint32(text)).
			Say("%v names line %d, but the source %v has %s", d, line, text, prose.Count(len(widths), "line"))
		return false
	case column > uint64(widths[line-1])+1: // a range may end just past the line
		c.Report(debugPosition, d.Pos, d.Result(), text).OncePer(uint32(text)).
			Say("%v names column %d of line %d, which has %s", d, column, line, prose.Count(widths[line-1], "byte"))
		return false
	}
	return true
}
