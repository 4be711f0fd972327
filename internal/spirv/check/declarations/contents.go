package declarations

import (
	"encoding/binary"

	"github.com/binspect/binspect/internal/finding"
	"github.com/binspect/binspect/internal/spirv"
	"github.com/binspect/binspect/internal/spirv/check/rule"
	"github.com/binspect/binspect/internal/spirv/grammar"
)

func init() { Family.OnModule(contents) }

var (
	typeRepeated = rule.Declare(rule.Declarations, finding.Rule{
		Name: "type-repeated", Severity: finding.Error,
		Summary: "A type other than a struct, an array or a pointer is declared twice.",
		Explanation: `Types are compared by id, so a second uint would not be the first. Only structs, arrays and
pointers may be repeated, since their decorations can differ. Linking or merging modules without
unifying their types leads to this.`,
	})
	opaqueMember = rule.Declare(rule.Declarations, finding.Rule{
		Name: "opaque-member", Severity: finding.Error,
		Summary: "Under Vulkan, a struct holds an image, a sampler or another opaque type.",
		Explanation: `Each such resource is a variable of its own, with its own binding. Code from an HLSL front
end may break this rule until "spirv-opt --legalize-hlsl" has run.`,
	})
)

// content is what a type holds, at any depth.
type content struct {
	depth    uint32   // of structs directly inside structs
	opaque   spirv.ID // a type that Vulkan allows in no struct, even behind a pointer
	narrow   spirv.ID // a type that the module may only store
	nullless spirv.ID // a type that has no null
}

// inventory goes through the declarations in order, so that it knows each
// type's parts before the type, and looks at each once.
type inventory struct {
	*rule.Context
	types     []content           // by trait.Table.Index
	spellings map[string]spirv.ID // of the types that must be unique
	key       []byte
	anyNarrow bool
	anyShared bool // a cooperative matrix has Workgroup scope
}

func contents(c *rule.Context) {
	v := inventory{Context: c, types: make([]content, c.Traits().Len()), spellings: map[string]spirv.ID{}}
	for in := range c.Instructions(c.Preamble()) {
		switch op := in.Op(); {
		case op.IsType():
			v.unique(in)
			v.add(in)
		case op == grammar.OpConstantNull || v.anyNarrow && op.IsConstant():
			v.constant(in)
		}
	}
}

// misread reports whether an instruction may be none, or have the wrong operands.
func (v *inventory) misread() bool { return v.Survey().LastMiscount != 0 }

func (v *inventory) unique(in spirv.Instruction) {
	switch in.Op() {
	case grammar.OpTypeStruct, grammar.OpTypeArray, grammar.OpTypeRuntimeArray, grammar.OpTypeNodePayloadArrayAMDX,
		grammar.OpTypePointer, grammar.OpTypeUntypedPointerKHR:
		return
	}
	v.key = binary.LittleEndian.AppendUint32(v.key[:0], in.Words[0])
	for _, word := range in.From(in.Op().ResultWord() + 1) {
		v.key = binary.LittleEndian.AppendUint32(v.key, word)
	}
	id := in.Result()
	switch first := v.spellings[string(v.key)]; {
	case first == 0:
		v.spellings[string(v.key)] = id
	case first != id && !v.HasExtension("SPV_VALIDATOR_ignore_type_decl_unique") && !v.misread():
		v.Report(typeRepeated, in.Pos, id, first).Say("%v declares %v again", rule.Mention(in), v.TypeName(first)).
			Note("use %v, at %#x, in its place", first, v.DefPos(first).Offset())
	}
}

func (v *inventory) add(in spirv.Instruction) {
	id := in.Result()
	var own content
	switch op := in.Op(); op {
	case grammar.OpTypeBool:
	case grammar.OpTypeInt, grammar.OpTypeFloat:
		if v.onlyStored(v.Type(id)) {
			own.narrow, v.anyNarrow = id, true
		}
	case grammar.OpTypeStruct:
		own = v.structure(in)
	case grammar.OpTypePointer, grammar.OpTypeUntypedPointerKHR:
		own.opaque = v.of(in.Pointee()).opaque
		if in.StorageClass() == grammar.StorageClassPhysicalStorageBuffer {
			own.nullless = id
		}
	case grammar.OpTypeVector, grammar.OpTypeVectorIdEXT, grammar.OpTypeMatrix, grammar.OpTypeArray,
		grammar.OpTypeRuntimeArray, grammar.OpTypeCooperativeMatrixKHR, grammar.OpTypeCooperativeMatrixNV:
		own = v.of(v.Type(id).Element().ID)
		own.depth = 0
		if op == grammar.OpTypeRuntimeArray {
			own.nullless = id
		}
		scope, known := v.IntConstant(matrixScope(in))
		if known && scope == uint64(grammar.ScopeWorkgroup) && !v.anyShared {
			v.anyShared = true
			workgroupMatrix(v.Context, in)
		}
	case grammar.OpTypeTensorARM:
		if in.Shape() == 0 {
			own.nullless = id
		}
	case grammar.OpTypeEvent, grammar.OpTypeDeviceEvent, grammar.OpTypeReserveId, grammar.OpTypeQueue:
		own.opaque = id
	default:
		own.nullless = id
		if v.isOpaque(op) {
			own.opaque = id
		}
	}
	if i := v.Traits().Index(id); i != 0 && own != (content{}) {
		v.types[i] = own
	}
}

func (v *inventory) of(typ spirv.ID) content { return v.types[v.Traits().Index(typ)] }

// onlyStored reports whether a shader can move a scalar type, but not compute with it.
func (v *inventory) onlyStored(t spirv.Type) bool {
	switch {
	case !v.IsShader() || t.HasEncoding():
		return false
	case t.IsFloat():
		return t.Width() == 16 && !v.Has(grammar.CapabilityFloat16)
	}
	return t.Width() == 16 && !v.Has(grammar.CapabilityInt16) || t.Width() == 8 && !v.Has(grammar.CapabilityInt8)
}

func (v *inventory) isOpaque(op grammar.Op) bool {
	switch op {
	case grammar.OpTypeImage, grammar.OpTypeSampler:
		return !v.Has(grammar.CapabilityBindlessTextureNV) && !v.Has(grammar.CapabilityDescriptorHeapEXT)
	case grammar.OpTypeSampledImage:
		return !v.Has(grammar.CapabilityBindlessTextureNV)
	case grammar.OpTypeOpaque, grammar.OpTypePipe, grammar.OpTypePipeStorage, grammar.OpTypeNamedBarrier:
		return true
	}
	return false
}

func (v *inventory) structure(in spirv.Instruction) (own content) {
	for _, member := range in.MemberTypes() {
		part := v.of(member)
		own = content{
			max(own.depth, part.depth), max(own.opaque, part.opaque),
			max(own.narrow, part.narrow), max(own.nullless, part.nullless),
		}
	}
	own.depth++
	structLimits(v.Context, in, uint(own.depth))
	if own.opaque != 0 && v.Env.IsVulkan() && !v.Options.BeforeHLSLLegalization && !v.misread() {
		vuid := "VUID-StandaloneSpirv-None-04667"
		if v.Has(grammar.CapabilityDescriptorHeapEXT) {
			vuid = "VUID-StandaloneSpirv-DescriptorHeapEXT-11482"
		}
		v.Report(opaqueMember, in.Pos, in.Result(), own.opaque).VUID(vuid).
			Say("%v holds the opaque type %v", v.TypeName(in.Result()), v.TypeName(own.opaque)).
			Note("make that a UniformConstant variable of its own")
		own.opaque = 0 // the structs around this one are not at fault
	}
	return own
}

func (v *inventory) constant(in spirv.Instruction) {
	switch held := v.of(in.Type()); {
	case held.nullless != 0 && in.Op() == grammar.OpConstantNull && !v.misread():
		v.Report(constantInvalid, in.Pos, in.Result(), in.Type()).
			Say("%v cannot have the type %v", rule.Mention(in), v.TypeName(in.Type())).
			Note("%v has no null", v.TypeName(held.nullless))
	case held.narrow != 0 && !v.misread():
		needed := "Int"
		if v.Type(held.narrow).IsFloat() {
			needed = "Float"
		}
		v.Report(constantInvalid, in.Pos, in.Result(), in.Type()).OncePer(uint32(held.narrow)).
			Say("%v is a constant with %v in it, which the module may only store",
				rule.Mention(in), v.TypeName(held.narrow)).
			Note("add OpCapability %s%d", needed, v.Type(held.narrow).Width())
	}
}
