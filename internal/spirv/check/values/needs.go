package values

import (
	"cmp"

	"github.com/binspect/binspect/internal/finding"
	"github.com/binspect/binspect/internal/spirv"
	"github.com/binspect/binspect/internal/spirv/check/rule"
	"github.com/binspect/binspect/internal/spirv/check/shape"
	"github.com/binspect/binspect/internal/spirv/trait"
)

// Sets of types.
const (
	plain       = trait.Scalar | trait.Vector
	cooperative = trait.CooperativeMatrix

	floats    = trait.Float | plain
	integers  = trait.Int | plain
	unsigneds = trait.Unsigned | plain
	bools     = trait.Bool | plain
	numbers   = floats | integers
)

// Needs that many rows share.
var (
	asResult = shape.AsResult
	value    = shape.Value
	skip     = shape.Skip

	boolean  = shape.Is(trait.Bool | trait.Scalar)
	integer  = shape.Is(trait.Int | trait.Scalar)
	unsigned = shape.Is(trait.Unsigned | trait.Scalar)
	float    = shape.Is(trait.Float | trait.Scalar)
	i32      = shape.Is(trait.Int | trait.Scalar | trait.Bits32)
	u32      = shape.Is(trait.Unsigned | trait.Scalar | trait.Bits32)
	f32      = shape.Is(trait.Float | trait.Scalar | trait.Bits32)
	ivec2    = shape.Is(trait.Int | trait.Vector | trait.Bits32 | trait.Count2)
	vec2     = shape.Is(trait.Float | trait.Vector | trait.Bits32 | trait.Count2)
	vec3     = shape.Is(trait.Float | trait.Vector | trait.Bits32 | trait.Count3)
	vec4     = shape.Is(trait.Float | trait.Vector | trait.Bits32 | trait.Count4)
	void     = shape.Is(trait.Void)

	// resultComponent is a scalar of the type that the result consists of.
	resultComponent = value.Match(trait.Identity, shape.Result, trait.Component)
	allAsResult     = shape.Needs{asResult, asResult, asResult}
)

// sameCount needs a type of a set with as many components as the result.
func sameCount(set trait.Set) shape.Need { return shape.Is(set).Same(shape.Result, trait.Count) }

// sameSize also needs them to be as wide, which leaves the sign of integers free.
func sameSize(set trait.Set) shape.Need { return sameCount(set).Same(shape.Result, trait.Width) }

// sameComponent needs a type of a set that consists of what the result does.
func sameComponent(set trait.Set) shape.Need {
	return shape.Is(set).Same(shape.Result, trait.Component)
}

// each repeats a need for as many operands as arithmetic can have.
func each(need shape.Need) shape.Needs { return shape.Needs{need, need, need} }

// unknownType stands in for a missing summary.
var unknownType trait.Type

func summary(c *rule.Context, typ spirv.ID) *trait.Type {
	return cmp.Or(c.Traits().Type(typ), &unknownType)
}

func resultOf(c *rule.Context, in spirv.Instruction) *trait.Type { return summary(c, in.Type()) }

func typeOf(c *rule.Context, id spirv.ID) *trait.Type { return cmp.Or(c.Traits().Of(id), &unknownType) }

// wrongResult begins a fault of the result's type. A note must say what would do.
func wrongResult(c *rule.Context, r *finding.Rule, in spirv.Instruction) *rule.Fault {
	return c.Report(r, in.Pos, in.Result()).
		Say("the result of %v has type %v", shape.Mention(c, in), c.TypeName(in.Type()))
}

// wrongOperand is wrongResult for an operand.
func wrongOperand(c *rule.Context, r *finding.Rule, in spirv.Instruction, id spirv.ID) *rule.Fault {
	return c.Report(r, in.Pos, in.Result(), id).
		Say("the operand %v of %v %v", c.ValueName(id), shape.Mention(c, in), c.Nature(id))
}

// needType holds an operand to one type, which the reason explains.
func needType(c *rule.Context, in spirv.Instruction, id, typ spirv.ID, reason string) bool {
	switch t := c.Traits().Of(id); {
	case t == nil:
		shape.NotValue(c, in, id)
	case t.ID() != typ:
		wrongOperand(c, rule.OperandType, in, id).Note("it must have type %v, %s", c.TypeName(typ), reason)
	default:
		return true
	}
	return false
}

// pairIn returns the members of a result that must be a structure of two.
func pairIn(c *rule.Context, in spirv.Instruction) (first, second *trait.Type) {
	if members := c.Type(in.Type()).MemberTypes(); len(members) == 2 {
		return summary(c, members[0]), summary(c, members[1])
	}
	return &unknownType, &unknownType
}

// isIn is Is, but false for an unknown type.
func isIn(t *trait.Type, set trait.Set) bool { return t != &unknownType && t.Is(set) }

// isHandle reports whether a type holds 64 unsigned bits, whole or in halves.
func isHandle(t *trait.Type) bool {
	return isIn(t, trait.Unsigned|trait.Scalar|trait.Bits64) ||
		isIn(t, trait.Unsigned|trait.Vector|trait.Bits32|trait.Count2)
}

const handleNote = "it must be a 64-bit unsigned integer, or a vector of two 32-bit ones"
