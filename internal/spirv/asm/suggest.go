package asm

import (
	"math"
	"strconv"
	"strings"

	"github.com/binspect/binspect/internal/spirv"
	"github.com/binspect/binspect/internal/spirv/grammar"
)

// nameIDs names each id after the first instruction of a span that suggests a name for it.
func nameIDs(m *spirv.Module, span spirv.Span) *names {
	all := namer{names: newNames(m), longest: math.MaxInt, budget: longNamesHeld + m.Size}
	if all.run(span) && (!all.anyLong || all.longUses() <= longNamesWritten*(longNamesHeld+m.Size)) {
		return all.names
	}
	short := namer{names: newNames(m), longest: longName}
	short.run(span)
	return short.names
}

type namer struct {
	*names
	longest int // a longer name is not used
	budget  int // the bytes left for holding long names
	anyLong bool
	buf     []byte
}

// run reports false if it gave up for lack of budget.
func (n *namer) run(span spirv.Span) bool {
	for in := range n.m.Instructions(span) {
		if (n.digital || maySuggest(in.Op())) && !n.read(in) {
			return false
		}
	}
	return true
}

func (n *namer) read(in spirv.Instruction) (inBudget bool) {
	id := subjectOf(in)
	n.now = in.Pos
	if id == 0 || n.index(id) != unnamed || n.isNumbered(id) {
		return true
	}
	n.buf = n.buf[:0]
	switch {
	case n.suggest(in) && len(n.buf) <= n.longest && len(n.text) < maxNameText:
		if len(n.buf) > longName {
			n.anyLong, n.budget = true, n.budget-len(n.buf)
			if n.budget < 0 {
				return false
			}
		}
		n.give(id, sanitize(n.buf))
	case in.Op().HasResult():
		n.avoidClash(id)
	}
	return true
}

// subjectOf returns the id that an instruction may name, or 0.
func subjectOf(in spirv.Instruction) spirv.ID {
	if op := in.Op(); op == grammar.OpName || op == grammar.OpDecorate && isBuiltIn(in) {
		return in.Target()
	}
	return in.Result()
}

func maySuggest(op grammar.Op) bool {
	switch op.Class() {
	case grammar.ClassDebug, grammar.ClassAnnotation, grammar.ClassTypeDeclaration, grammar.ClassConstantCreation:
		return true
	}
	return op == grammar.OpTypeNodePayloadArrayAMDX
}

// longUses returns at least the bytes that long names take in a listing.
func (n *namer) longUses() int {
	total := 0
	for _, word := range n.m.Words {
		if length := len(n.of(spirv.ID(word))); length > longName {
			total += length
		}
	}
	return total
}

func isBuiltIn(decorate spirv.Instruction) bool {
	return decorate.Decoration() == grammar.DecorationBuiltIn && len(decorate.DecorationParameters()) > 0
}

// sanitize replaces in place each byte that a name cannot hold.
func sanitize(name []byte) []byte {
	if len(name) == 0 {
		return append(name, '_')
	}
	for i, c := range name {
		if letter := c | 0x20; (letter < 'a' || letter > 'z') && (c < '0' || c > '9') {
			name[i] = '_'
		}
	}
	return name
}

// suggest puts in buf the name that an instruction suggests, if it does.
func (n *namer) suggest(in spirv.Instruction) bool {
	switch in.Op() {
	case grammar.OpName:
		n.buf = spirv.AppendText(n.buf, in.NameWords())
		return true
	case grammar.OpDecorate:
		if isBuiltIn(in) {
			n.word(builtInName(grammar.BuiltIn(in.DecorationParameters()[0])))
		}
	case grammar.OpConstantTrue:
		n.word("true")
	case grammar.OpConstantFalse:
		n.word("false")
	case grammar.OpConstant:
		n.constant(in)
	default:
		n.typeName(in)
	}
	return len(n.buf) > 0
}

func (n *namer) constant(in spirv.Instruction) {
	from := len(n.id(in.Type()).word("_").buf)
	if value := in.Literal(); len(value) > 0 {
		n.buf = appendNumber(n.buf, n.m.Type(in.Type()), value)
	}
	for i := from; i < len(n.buf); i++ {
		if n.buf[i] == '-' {
			n.buf[i] = 'n'
		}
	}
}

func (n *namer) typeName(in spirv.Instruction) {
	switch op := in.Op(); op {
	case grammar.OpTypeVoid:
		n.word("void")
	case grammar.OpTypeBool:
		n.word("bool")
	case grammar.OpTypeInt:
		n.integer(in.Width(), in.Signedness() != 0)
	case grammar.OpTypeFloat:
		if format, ok := floatFormatOf(in, 1); ok {
			n.word(format.name)
		} else {
			n.word("fp").decimal(in.Width())
		}
	case grammar.OpTypeVector:
		n.word("v").decimal(in.ComponentCount()).id(in.ComponentType())
	case grammar.OpTypeMatrix:
		n.word("mat").decimal(in.ColumnCount()).id(in.ColumnType())
	case grammar.OpTypeArray:
		n.word("_arr_").id(in.ElementType()).word("_").id(in.Length())
	case grammar.OpTypeRuntimeArray:
		n.word("_runtimearr_").id(in.ElementType())
	case grammar.OpTypeNodePayloadArrayAMDX:
		const payloadType = 2 // the word of an operand that has no method
		n.word("_payloadarr_").id(in.ID(payloadType))
	case grammar.OpTypePointer:
		n.word("_ptr_").word(grammar.KindStorageClass.Format(uint32(in.StorageClass()))).word("_").id(in.Pointee())
	case grammar.OpTypeUntypedPointerKHR:
		n.word("_ptr_").word(grammar.KindStorageClass.Format(uint32(in.StorageClass())))
	case grammar.OpTypePipe:
		n.word("Pipe").word(grammar.KindAccessQualifier.Format(uint32(in.Qualifier())))
	case grammar.OpTypeOpaque:
		n.word("Opaque_").word(string(sanitize(spirv.AppendText(nil, in.NameWords()))))
	case grammar.OpTypeStruct:
		n.word("_struct_").decimal(uint32(in.Result()))
	case grammar.OpTypeEvent, grammar.OpTypeDeviceEvent, grammar.OpTypeReserveId, grammar.OpTypeQueue,
		grammar.OpTypePipeStorage, grammar.OpTypeNamedBarrier:
		n.word(strings.TrimPrefix(op.String(), "OpType"))
	}
}

func (n *namer) integer(width uint32, signed bool) {
	if !signed {
		n.word("u")
	}
	switch width {
	case 8:
		n.word("char")
	case 16:
		n.word("short")
	case 32:
		n.word("int")
	case 64:
		n.word("long")
	default:
		if signed {
			n.word("i")
		}
		n.decimal(width)
	}
}

func (n *namer) word(s string) *namer {
	n.buf = append(n.buf, s...)
	return n
}

func (n *namer) decimal(value uint32) *namer {
	n.buf = strconv.AppendUint(n.buf, uint64(value), 10)
	return n
}

func (n *namer) id(id spirv.ID) *namer {
	n.buf = n.append(n.buf, id)
	return n
}

// builtInName returns the variable's name in GLSL or OpenCL, for the built-ins
// that spirv-dis knows by name. They are, by and large, those of SPIR-V 1.0.
func builtInName(b grammar.BuiltIn) string {
	switch {
	case grammar.KindBuiltIn.Enumerant(uint32(b)) == nil:
		return ""
	case b <= grammar.BuiltInLocalInvocationIndex, b == grammar.BuiltInVertexIndex, b == grammar.BuiltInInstanceIndex,
		b == grammar.BuiltInBaseInstance:
		name := strings.Replace(b.String(), "Workgroup", "WorkGroup", 1)
		if stem, ok := strings.CutSuffix(name, "Id"); ok {
			name = stem + "ID"
		}
		return "gl_" + name
	case b <= grammar.BuiltInSubgroupLocalInvocationId:
		return b.String()
	case grammar.BuiltInSubgroupEqMask <= b && b <= grammar.BuiltInSubgroupLtMask:
		return b.String() + "KHR"
	}
	return ""
}
