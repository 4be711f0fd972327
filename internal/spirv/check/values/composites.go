package values

import (
	"cmp"

	"github.com/binspect/binspect/internal/finding"
	"github.com/binspect/binspect/internal/prose"
	"github.com/binspect/binspect/internal/spirv"
	"github.com/binspect/binspect/internal/spirv/check/rule"
	"github.com/binspect/binspect/internal/spirv/check/shape"
	"github.com/binspect/binspect/internal/spirv/grammar"
	"github.com/binspect/binspect/internal/spirv/trait"
)

var compositeIndex = rule.Declare(rule.Operands, finding.Rule{
	Name: "composite-index", Severity: finding.Error,
	Summary: "A literal index names no part of a composite.",
	Explanation: `The indexes of OpCompositeExtract and OpCompositeInsert count from 0, and each goes one level
down. Those of OpVectorShuffle run through the first vector and on into the second.`,
})

const (
	composites = trait.Vector | trait.Matrix | cooperative | trait.Array | trait.Struct
	// maxIndexes is a universal limit, from section 2.17 of the specification.
	maxIndexes = 255
)

var compositeRows = []shape.Row{
	{
		Ops: shape.Ops{grammar.OpVectorExtractDynamic}, Result: shape.Is(trait.Scalar),
		Operands: shape.Needs{sameComponent(trait.Vector), integer},
	},
	{
		Ops: shape.Ops{grammar.OpVectorInsertDynamic}, Result: shape.Is(trait.Vector),
		Operands: shape.Needs{asResult, value.Match(trait.Identity, shape.Result, trait.Element), integer},
	},
	{
		Ops: shape.Ops{grammar.OpVectorShuffle}, Result: shape.Is(trait.Vector), Then: shuffle,
		Operands: shape.Needs{sameElement, sameElement},
	},
	{
		Ops: shape.Ops{grammar.OpTranspose}, Result: shape.Is(trait.Matrix),
		Operands: shape.Needs{
			sameComponent(trait.Matrix).
				Match(trait.Rows, shape.Result, trait.Count).Match(trait.Count, shape.Result, trait.Rows),
		},
	},
	{Ops: shape.Ops{grammar.OpCompositeConstruct}, Result: shape.Is(composites), Then: construct},
	{Ops: shape.Ops{grammar.OpCompositeConstructReplicateEXT}, Operands: shape.Needs{value}, Then: replicate},
	{Ops: shape.Ops{grammar.OpCompositeExtract}, Operands: shape.Needs{value}, Then: extract},
	{Ops: shape.Ops{grammar.OpCompositeInsert}, Operands: shape.Needs{value, asResult}, Then: insert},
	{Ops: shape.Ops{grammar.OpCopyObject, grammar.OpUndef}, Operands: allAsResult, Then: notVoid},
	{Ops: shape.Ops{grammar.OpCopyLogical}, Operands: shape.Needs{value}, Then: copyLogical},
}

var sameElement = shape.Is(trait.Vector).Same(shape.Result, trait.Element)

func notVoid(c *rule.Context, in spirv.Instruction) {
	if resultOf(c, in).Has(trait.Void) {
		wrongResult(c, rule.ResultType, in).Note("there is no value of that type")
	}
}

func shuffle(c *rule.Context, in spirv.Instruction) {
	const undefined = 0xFFFFFFFF // the index that chooses nothing
	chosen := in.Components()
	first, second := typeOf(c, in.Vector1()).Count(), typeOf(c, in.Vector2()).Count()
	if !hasParts(c, in, uint64(len(chosen)), resultOf(c, in).Count(), "component") || first == 0 || second == 0 {
		return
	}
	available := uint64(first) + uint64(second)
	for _, index := range chosen {
		if index != undefined && uint64(index) >= available {
			c.Report(compositeIndex, in.Pos, in.Result()).
				Say("%v chooses component %d, but its vectors have %d in all", rule.Mention(in), index, available).
				Note("the last is %d", available-1)
			return
		}
	}
}

// hasParts holds the number of parts that are given to that of the result, if it is known.
func hasParts(c *rule.Context, in spirv.Instruction, given uint64, needed uint32, part string) bool {
	if needed == 0 || given == uint64(needed) {
		return true
	}
	c.Report(operandCount, in.Pos, in.Result()).Say("%v is given %s, but its type %v needs %d",
		rule.Mention(in), prose.Count(int(given), part), c.TypeName(in.Type()), needed)
	return false
}

func construct(c *rule.Context, in spirv.Instruction) {
	result, parts := resultOf(c, in), in.Constituents()
	needed := result.Count()
	switch {
	case result.Has(trait.Vector):
		constructVector(c, in, result)
		return
	case result.Has(trait.Struct):
		constructStruct(c, in)
		return
	case result.Has(cooperative):
		needed = 1 // which fills it
	case needed == 0:
		return
	}
	if !hasParts(c, in, uint64(len(parts)), needed, "constituent") {
		return
	}
	for _, part := range parts {
		if !needType(c, in, part, result.Element(), "which the result consists of") {
			return
		}
	}
}

func constructStruct(c *rule.Context, in spirv.Instruction) {
	parts, members := in.Constituents(), c.Type(in.Type()).MemberTypes()
	if len(parts) != len(members) {
		c.Report(operandCount, in.Pos, in.Result()).Say("%v is given %s, but %v has %s", rule.Mention(in),
			prose.Count(len(parts), "constituent"), c.TypeName(in.Type()), prose.Count(len(members), "member"))
		return
	}
	for i, part := range parts {
		if !needType(c, in, part, members[i], "that of the member in its place") {
			return
		}
	}
}

func constructVector(c *rule.Context, in spirv.Instruction, result *trait.Type) {
	types, parts := c.Traits(), in.Constituents()
	var given uint64
	for _, part := range parts {
		switch t := types.Of(part); {
		case t == nil:
			shape.NotValue(c, in, part)
			return
		case t.ID() == result.Element():
			given++
		case t.Has(trait.FixedVector) && t.Element() == result.Element():
			given += uint64(t.Count())
		default:
			wrongOperand(c, rule.OperandType, in, part).
				Note("it must have type %v, or be a vector of that", c.TypeName(result.Element()))
			return
		}
	}
	isCopy := len(parts) == 1 && result.Has(trait.FixedVector) && !c.Has(grammar.CapabilityLongVectorEXT)
	if hasParts(c, in, given, result.Count(), "component") && isCopy {
		c.Report(operandCount, in.Pos, in.Result()).Say("%v builds a vector from one constituent", rule.Mention(in)).
			Note("it needs two or more; to copy a vector, use OpCopyObject")
	}
}

func replicate(c *rule.Context, in spirv.Instruction) {
	result, declared := resultOf(c, in), c.Type(in.Type())
	switch part := cmp.Or(result.Element(), result.EveryMember); {
	case !result.Has(composites) && declared.Op() != grammar.OpTypeTensorARM:
		wrongResult(c, rule.ResultType, in).Note("it must be %v", composites)
	case part != 0:
		needType(c, in, in.Value(), part, "which the result consists of")
	case len(declared.MemberTypes()) > 0:
		wrongResult(c, rule.ResultType, in).Note("all its members must have one type")
	}
}

func extract(c *rule.Context, in spirv.Instruction) {
	if part := partNamed(c, in); part != nil && part.ID() != in.Type() {
		indexes := in.IndexesLiterals()
		wrongResult(c, rule.ResultType, in).Note("the part of %v at %v has type %v",
			c.ValueName(in.Composite()), indexes[:min(len(indexes), rule.MaxListed)], c.TypeName(part.ID()))
	}
}

func insert(c *rule.Context, in spirv.Instruction) {
	if part := partNamed(c, in); part != nil {
		needType(c, in, in.Object(), part.ID(), "that of the part which it replaces")
	}
}

// partNamed follows an instruction's indexes into its composite. It returns nil
// if they lead nowhere.
func partNamed(c *rule.Context, in spirv.Instruction) *trait.Type {
	types, indexes := c.Traits(), in.IndexesLiterals()
	if len(indexes) == 0 || len(indexes) > maxIndexes {
		c.Report(operandCount, in.Pos, in.Result()).Say("%v has %d indexes", rule.Mention(in), len(indexes)).
			Note("it must have from 1 to %d", maxIndexes)
		return nil
	}
	t := types.Of(in.Composite())
	for _, index := range indexes {
		if t == nil {
			break
		}
		part, count := t.Element(), t.Count()
		if t.Has(trait.Struct) {
			members := c.Type(t.ID()).MemberTypes()
			if count = uint32(len(members)); index < count {
				part = members[index]
			}
		}
		if isBounded := count != 0 && !t.Has(trait.LongVector); part == 0 || isBounded && index >= count {
			noSuchPart(c, in, t, index, count)
			return nil
		}
		t = types.Type(part)
	}
	return t
}

func noSuchPart(c *rule.Context, in spirv.Instruction, t *trait.Type, index, count uint32) {
	fault := c.Report(compositeIndex, in.Pos, in.Result(), in.Composite()).
		Say("%v takes part %d of %v, in %v", rule.Mention(in), index, c.TypeName(t.ID()), c.ValueName(in.Composite()))
	if t.Has(composites) && count > 0 {
		fault.Note("the last part is %d", count-1)
	} else {
		fault.Note("that type has no parts")
	}
}
