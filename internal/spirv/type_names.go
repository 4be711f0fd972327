package spirv

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/binspect/binspect/internal/prose"
	"github.com/binspect/binspect/internal/spirv/grammar"
)

// maxSpelledDepth is how many arrays and pointers deep a type is spelled.
const maxSpelledDepth = 6

// String spells a type as GLSL does where it can: "vec3", "float[4][]",
// "struct Light", "texture2D", or "pointer to uint in Workgroup".
func (t Type) String() string { return t.spell(maxSpelledDepth) }

func (t Type) spell(depth int) string {
	if name := t.BasicName(); name != "" {
		return name
	}
	op := t.Op()
	switch {
	case !t.Defined() || depth == 0 || !strings.HasPrefix(op.String(), "OpType"):
		return t.ID.String()
	case op == grammar.OpTypeArray || op == grammar.OpTypeRuntimeArray:
		return t.spellArray(depth)
	case op == grammar.OpTypeStruct:
		return "struct " + t.nameOrID()
	case op == grammar.OpTypePointer:
		return fmt.Sprintf("pointer to %s in %v", t.m.Type(t.Pointee()).spell(depth-1), t.StorageClass())
	case op == grammar.OpTypeUntypedPointerKHR:
		return fmt.Sprintf("untyped pointer in %v", t.StorageClass())
	case op == grammar.OpTypeImage:
		return t.spellImage(false)
	case op == grammar.OpTypeSampledImage && t.m.Type(t.ImageType()).Op() == grammar.OpTypeImage:
		return t.m.Type(t.ImageType()).spellImage(true)
	case op == grammar.OpTypeVector:
		return fmt.Sprintf("vector<%s, %d>", t.Element().spell(depth-1), t.ComponentCount())
	case op == grammar.OpTypeCooperativeMatrixKHR:
		return fmt.Sprintf("coopmat<%s, %s, %s>",
			t.Element().spell(depth-1), t.m.spellCount(t.Rows()), t.m.spellCount(t.Columns()))
	}
	kind := strings.TrimPrefix(op.String(), "OpType")
	return strings.ToLower(kind[:1]) + kind[1:]
}

// BasicName returns the GLSL name of a scalar, a vector or a matrix, and "" for
// any other type.
func (t Type) BasicName() string {
	switch t.Op() {
	case grammar.OpTypeVector:
		if name, prefix := t.Element().scalarName(); name != "" {
			return prefix + "vec" + strconv.FormatUint(uint64(t.ComponentCount()), 10)
		}
	case grammar.OpTypeMatrix:
		name, prefix := t.Element().Element().scalarName()
		columns, rows := t.ColumnCount(), t.Element().ComponentCount()
		if name != "" && columns == rows {
			return fmt.Sprintf("%smat%d", prefix, columns)
		}
		if name != "" {
			return fmt.Sprintf("%smat%dx%d", prefix, columns, rows)
		}
	}
	name, _ := t.scalarName()
	return name
}

// scalarName also returns what stands before "vec" in a vector of the type.
func (t Type) scalarName() (name, prefix string) {
	width := strconv.FormatUint(uint64(t.Width()), 10)
	switch {
	case t.IsBool():
		return "bool", "b"
	case t.IsInt() && t.IsSigned() && width == "32":
		return "int", "i"
	case t.IsInt() && t.IsSigned():
		return "int" + width + "_t", "i" + width
	case t.IsInt() && width == "32":
		return "uint", "u"
	case t.IsInt():
		return "uint" + width + "_t", "u" + width
	case !t.IsFloat():
		return "", ""
	case t.HasEncoding():
		return t.encodedName()
	case width == "32":
		return "float", ""
	case width == "64":
		return "double", "d"
	}
	return "float" + width + "_t", "f" + width
}

// HasEncoding reports whether the type is a floating-point number that is not
// in the format of IEEE 754, such as a bfloat16.
func (t Type) HasEncoding() bool {
	const withEncoding = 4 // words
	return t.IsFloat() && len(t.Words) >= withEncoding
}

func (t Type) encodedName() (name, prefix string) {
	switch t.FloatingPointEncoding() {
	case grammar.FPEncodingBFloat16KHR:
		return "bfloat16_t", "bf16"
	case grammar.FPEncodingFloat8E4M3EXT:
		return "floate4m3_t", "fe4m3"
	case grammar.FPEncodingFloat8E5M2EXT:
		return "floate5m2_t", "fe5m2"
	}
	return fmt.Sprintf("float%d_t (encoding %v)", t.Width(), t.FloatingPointEncoding()), "f?"
}

func (t Type) spellArray(depth int) string {
	var lengths strings.Builder
	for ; depth > 0 && (t.Op() == grammar.OpTypeArray || t.Op() == grammar.OpTypeRuntimeArray); depth-- {
		lengths.WriteString("[" + t.m.spellCount(t.Length()) + "]")
		t = t.Element()
	}
	return t.spell(depth) + lengths.String()
}

// spellCount gives the value of a constant, or else its name.
func (m *Module) spellCount(id ID) string {
	if id == 0 {
		return ""
	}
	if n, ok := m.IntConstant(id); ok {
		return strconv.FormatUint(n, 10)
	}
	return m.Type(id).nameOrID()
}

func (t Type) nameOrID() string {
	if name := t.m.Name(t.ID); name != "" {
		return prose.Clip(name, MaxSpokenName)
	}
	return t.ID.String()
}

func (t Type) spellImage(combined bool) string {
	_, name := t.m.Type(t.SampledType()).scalarName()
	switch {
	case t.Dim() == grammar.DimSubpassData:
		name += "subpassInput"
	case combined:
		name += "sampler" + t.Dim().String()
	case t.Sampled() == 1:
		name += "texture" + t.Dim().String()
	default:
		name += "image" + t.Dim().String()
	}
	if t.MS() != 0 {
		name += "MS"
	}
	if t.Arrayed() != 0 {
		name += "Array"
	}
	if combined && t.Depth() == 1 {
		name += "Shadow"
	}
	return name
}
