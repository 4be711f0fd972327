package declarations

import (
	"slices"

	"github.com/binspect/binspect/internal/spirv"
	"github.com/binspect/binspect/internal/spirv/check/rule"
	"github.com/binspect/binspect/internal/spirv/grammar"
)

func init() {
	Family.On(longVectorType, grammar.OpTypeVectorIdEXT)
	Family.On(cooperativeMatrixType, grammar.OpTypeCooperativeMatrixKHR, grammar.OpTypeCooperativeMatrixNV)
	Family.On(tensorLayoutType, grammar.OpTypeTensorLayoutNV)
	Family.On(tensorViewType, grammar.OpTypeTensorViewNV)
}

func longVectorType(c *rule.Context, in spirv.Instruction) {
	component := c.Type(in.ComponentType())
	allowed := isNumber(component) || component.IsBool() && c.Has(grammar.CapabilityLongVectorEXT)
	if component.Defined() && !allowed {
		badPart(c, in, "the component type", component.ID).
			Note("it holds integers or floats or, with LongVectorEXT, bools")
		return
	}
	positive(c, in, "component count", in.ComponentCountID(), 32)
}

// matrixScope returns the scope of a cooperative matrix type, whose two opcodes name it differently.
func matrixScope(in spirv.Instruction) spirv.ID { return max(in.Scope(), in.ExecutionScope()) }

func cooperativeMatrixType(c *rule.Context, in spirv.Instruction) {
	if component := c.Type(in.ComponentType()); component.Defined() && !isNumber(component) {
		badPart(c, in, "the component type", component.ID).Note("a cooperative matrix holds integers or floats")
		return
	}
	constant := intConstant(c, in, "scope", matrixScope(in), anyWidth) &&
		intConstant(c, in, "row count", in.Rows(), anyWidth) &&
		intConstant(c, in, "column count", in.Columns(), anyWidth) &&
		intConstant(c, in, "use", in.Use(), anyWidth)
	value, known := c.IntConstant(matrixScope(in))
	scope := grammar.Scope(value)
	if constant && known && scope != grammar.ScopeSubgroup && scope != grammar.ScopeWorkgroup {
		badParameter(c, in, "scope", scope).VUID("VUID-StandaloneSpirv-Scope-12243").
			Note("a cooperative matrix is shared by a Subgroup or a Workgroup")
	}
}

// workgroupMatrix judges the first matrix of Workgroup scope, whose layout
// depends on the size of the workgroup.
func workgroupMatrix(c *rule.Context, in spirv.Instruction) {
	seen := map[spirv.ID]bool{}
	for i := range c.EntryPoints {
		entry := &c.EntryPoints[i]
		if seen[entry.Function] {
			continue
		}
		seen[entry.Function] = true
		sized := false
		for _, mode := range c.Modes(entry.Function) {
			byID := mode.Mode == grammar.ExecutionModeLocalSizeId
			sized = sized || byID || mode.Mode == grammar.ExecutionModeLocalSize
			late := slices.IndexFunc(mode.Operands, func(id uint32) bool { return c.DefPos(spirv.ID(id)) > in.Pos })
			if byID && late >= 0 {
				size := spirv.ID(mode.Operands[late])
				badParameter(c, in, "scope", "Workgroup, but comes before the workgroup's size").About(size).
					Note("declare the constant %v, which LocalSizeId names, before it", size)
				return
			}
		}
		if !sized {
			badParameter(c, in, "scope", "Workgroup, but the workgroup has no size").About(entry.Function).
				Note("give %v the mode LocalSize or LocalSizeId", rule.EntryName(entry))
			return
		}
	}
}

// inRange reports whether a parameter is a 32-bit integer that may lie between two bounds.
func inRange(c *rule.Context, in spirv.Instruction, parameter string, id spirv.ID, least, most int) bool {
	switch typ := c.TypeOf(id); {
	case c.DefPos(id) == 0:
		return false
	case !typ.IsInt() || typ.Width() != 32:
		badParameter(c, in, parameter, rule.Phrase("%v, which %v", id, c.Nature(id))).About(id).
			Note("it must be a 32-bit integer")
		return false
	}
	if value, known := c.IntConstant(id); known && (value < uint64(least) || value > uint64(most)) {
		badParameter(c, in, parameter, value).About(id).Note("it must be from %d to %d", least, most)
		return false
	}
	return true
}

const maxTensorDimensions = 5

func tensorLayoutType(c *rule.Context, in spirv.Instruction) {
	if inRange(c, in, "dimension count", in.Dimensions(), 1, maxTensorDimensions) {
		inRange(c, in, "clamp mode", in.ClampMode(), 0, int(grammar.TensorClampModeRepeatMirrored))
	}
}

func tensorViewType(c *rule.Context, in spirv.Instruction) {
	if !inRange(c, in, "dimension count", in.Dimensions(), 1, maxTensorDimensions) {
		return
	}
	if flag := in.HasDimensions(); c.DefPos(flag) != 0 && !c.TypeOf(flag).IsBool() {
		badParameter(c, in, "flag", rule.Phrase("%v, which %v", flag, c.Nature(flag))).Note("HasDimensions is a bool")
		return
	}
	permutation := in.PIDs()
	if dimensions, known := c.IntConstant(in.Dimensions()); known && dimensions != uint64(len(permutation)) {
		badParameter(c, in, "permutation length", len(permutation)).
			Note("it has one index for each of %d dimensions", dimensions)
		return
	}
	seen := map[uint64]bool{}
	for _, id := range permutation {
		if !inRange(c, in, "permutation index", id, 0, len(permutation)-1) {
			return
		}
		if index, known := c.IntConstant(id); known {
			if seen[index] {
				badParameter(c, in, "permutation index", rule.Phrase("%d twice", index)).
					Note("each dimension comes once")
				return
			}
			seen[index] = true
		}
	}
}
