package decorations

import (
	"cmp"

	"github.com/binspect/binspect/internal/finding"
	"github.com/binspect/binspect/internal/spirv"
	"github.com/binspect/binspect/internal/spirv/check/rule"
	"github.com/binspect/binspect/internal/spirv/grammar"
	"github.com/binspect/binspect/internal/spirv/layout"
)

func init() { Family.OnModule(findUnexpectedLayouts) }

var (
	layoutMissing = rule.Declare(rule.Layout, finding.Rule{
		Name: "layout-missing", Severity: finding.Error,
		Summary: "Part of a block has no offset or no stride.",
		Explanation: `The application must know where everything in a block lies. So each member has an Offset, each
array an ArrayStride, and each member that holds matrices a MatrixStride and either RowMajor or ColMajor.`,
	})
	layoutUnexpected = rule.Declare(rule.Layout, finding.Rule{
		Name: "layout-unexpected", Severity: finding.Error,
		Summary: "A type with offsets or strides is used in storage that has no explicit layout.",
		Explanation: `Under Vulkan the driver lays out UniformConstant and Workgroup storage and, from SPIR-V 1.5,
Function and Private storage. Declare a second type without Block, Offset, ArrayStride and MatrixStride,
and convert between the two with OpCopyLogical.`,
	})
)

// declaredKey is a type inside a block. spirv-val asks only for the offsets of
// a structure that lies in an array, and not for its strides.
type declaredKey struct {
	id      spirv.ID
	inArray bool
}

// checkDeclared reports the layout decorations that a block lacks.
func (r *resources) checkDeclared(block spirv.Type) {
	for queue := []declaredKey{{id: block.ID}}; len(queue) > 0; queue = queue[1:] {
		at := queue[0]
		if r.declared[at] {
			continue
		}
		r.declared[at] = true
		t := r.Type(at.id)
		for i := range t.MemberTypes() {
			member := t.Member(i)
			leaf := member
			if isArray(member) {
				leaf = r.Layout().Innermost(member.ID)
			}
			if leaf.Op() == grammar.OpTypeStruct {
				queue = append(queue, declaredKey{leaf.ID, at.inArray || isArray(member)})
			}
			r.checkOffsetDeclared(t, spirv.Member(i))
			if !at.inArray {
				r.checkStridesDeclared(t, spirv.Member(i), leaf)
			}
		}
	}
}

func (r *resources) checkOffsetDeclared(t spirv.Type, i spirv.Member) {
	if offset, has := r.MemberDecoration(t.ID, i, grammar.DecorationOffset); !has || offset.Value() == layout.Unplaced {
		reportNoOffset(r.Context, t.ID, i)
	}
}

func reportNoOffset(c *rule.Context, id spirv.ID, i spirv.Member) {
	if !c.IsMemberDecorated(id, i, grammar.DecorationOffsetIdEXT) {
		c.ReportLack(layoutMissing, c.DefPos(id), id, grammar.DecorationOffset).Say("%v has no Offset", c.PartName(id, i))
	}
}

func reportNoStride(c *rule.Context, array spirv.ID) {
	if !c.HasDecoration(array, grammar.DecorationArrayStrideIdEXT) {
		c.ReportLack(layoutMissing, c.DefPos(array), array, grammar.DecorationArrayStride).
			Say("the array %v %v lies in a block, but has no ArrayStride", c.TypeName(array), array)
	}
}

func (r *resources) checkStridesDeclared(t spirv.Type, i spirv.Member, leaf spirv.Type) {
	member := t.Member(int(i))
	if member.Op() == grammar.OpTypeArray && !r.HasDecoration(member.ID, grammar.DecorationArrayStride) {
		reportNoStride(r.Context, member.ID)
	}
	if leaf.Op() != grammar.OpTypeMatrix {
		return
	}
	has := func(kind grammar.Decoration) bool {
		return r.IsMemberDecorated(t.ID, i, kind) || r.HasDecoration(leaf.ID, kind)
	}
	switch {
	case !has(grammar.DecorationMatrixStride):
		r.ReportLack(layoutMissing, t.Pos, t.ID, grammar.DecorationMatrixStride).
			Say("%v has type %v, but has no MatrixStride", r.PartName(t.ID, i), member)
	case !has(grammar.DecorationColMajor) && !has(grammar.DecorationRowMajor):
		r.ReportLack(layoutMissing, t.Pos, t.ID, grammar.DecorationRowMajor, grammar.DecorationColMajor).
			Say("%v has type %v, but is neither RowMajor nor ColMajor", r.PartName(t.ID, i), member)
	}
}

func allowsLayout(c *rule.Context, class grammar.StorageClass) bool {
	switch class {
	case grammar.StorageClassWorkgroup:
		return c.Has(grammar.CapabilityWorkgroupMemoryExplicitLayoutKHR)
	case grammar.StorageClassFunction, grammar.StorageClassPrivate:
		return c.Version <= grammar.MakeVersion(1, 4)
	}
	return class != grammar.StorageClassUniformConstant
}

// layoutDecoration returns a decoration by which a type says where its own parts lie.
func layoutDecoration(c *rule.Context, t spirv.Type) (grammar.Decoration, bool) {
	if t.Op() == grammar.OpTypeStruct {
		for _, kind := range [...]grammar.Decoration{
			grammar.DecorationBlock, grammar.DecorationBufferBlock, grammar.DecorationOffset, grammar.DecorationMatrixStride,
		} {
			if c.HasAnywhere(t, kind) {
				return kind, true
			}
		}
	}
	strides := isArray(t) || t.IsPointer() && !allowsLayout(c, t.StorageClass())
	return grammar.DecorationArrayStride, strides && c.HasDecoration(t.ID, grammar.DecorationArrayStride)
}

func findUnexpectedLayouts(c *rule.Context) {
	if !c.Env.IsVulkan() {
		return
	}
	laidOut := c.Layout().Find(layout.Search{
		Is: func(t spirv.Type) bool {
			_, has := layoutDecoration(c, t)
			return has
		},
		Enters: func(t spirv.Type) bool { return !t.IsPointer() || !allowsLayout(c, t.StorageClass()) },
	})
	check := func(in spirv.Instruction, pointer spirv.ID, types ...spirv.ID) {
		class := c.TypeOf(pointer).StorageClass()
		for _, t := range types {
			culprit := laidOut(t)
			misplaced := culprit != 0 && !allowsLayout(c, class) && !leadsToHeap(c, pointer)
			if misplaced && c.First(layoutUnexpected, uint32(culprit)) {
				kind, _ := layoutDecoration(c, c.Type(culprit))
				c.Report(layoutUnexpected, in.Pos, pointer, culprit).
					Say("%v is in %v storage, but %v has the decoration %v",
						c.ValueName(pointer), class, c.TypeName(culprit), kind).
					Note("in place of %v, use a type without layout decorations there", culprit).
					VUID(rule.StandaloneVUID("None-10684"))
			}
		}
	}

	// The functions are read only if a declaration shows that they could be at fault.
	span := c.Preamble()
	for in := range c.Declarations(c.Preamble()) {
		local := in.Op() == grammar.OpTypePointer && in.StorageClass() == grammar.StorageClassFunction
		if local && laidOut(in.Result()) != 0 || in.Op() == grammar.OpTypeUntypedPointerKHR {
			span = c.All()
		}
	}
	for in := range c.Instructions(span) {
		if in.Op().IsVariable() {
			check(in, in.Result(), cmp.Or(in.DataType(), in.Type()))
		} else if pointer, data := untypedAccess(c, in); pointer != 0 {
			check(in, pointer, data, in.Type())
		}
	}
}

// untypedAccess returns the untyped pointer that an instruction goes through,
// if any, and the type that it takes the memory there to have.
func untypedAccess(c *rule.Context, in spirv.Instruction) (pointer, data spirv.ID) {
	switch in.Op() {
	case grammar.OpUntypedAccessChainKHR, grammar.OpUntypedInBoundsAccessChainKHR,
		grammar.OpUntypedPtrAccessChainKHR, grammar.OpUntypedInBoundsPtrAccessChainKHR:
		return in.Result(), in.BaseType()
	case grammar.OpUntypedArrayLengthKHR:
		return in.Pointer(), in.Structure()
	case grammar.OpLoad:
		pointer, data = in.Pointer(), in.Type()
	case grammar.OpStore:
		pointer, data = in.Pointer(), c.TypeOf(in.Object()).ID
	}
	if pointer == 0 || c.TypeOf(pointer).Op() != grammar.OpTypeUntypedPointerKHR {
		return 0, 0
	}
	return pointer, data
}
