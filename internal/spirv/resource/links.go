package resource

import (
	"iter"
	"slices"
	"sync"

	"github.com/binspect/binspect/internal/spirv"
	"github.com/binspect/binspect/internal/spirv/analysis"
	"github.com/binspect/binspect/internal/spirv/grammar"
)

// node is a value that may stand for a resource, counted from 1. A function's
// node is what it returns, and a local variable's is what it holds.
type node int32

// link is one use of a node: it flows to another, or something is done to it.
type link struct {
	to       node
	do       operations
	selects  spirv.Pos // of the instruction that narrows it to a member, or 0
	function spirv.FunctionIndex
	previous int32 // the link before it from the same node, or 0
}

// carriage is how the values of a type can stand for a resource.
type carriage uint8

const (
	plain   carriage = iota
	pointer          // it points into one
	handle           // it is an image or the like, or a composite with handles or pointers in it
	holder           // it points to a local variable that has one of the above in it
)

const screenSize = 1 << 13

// links is the graph along which pointers and handles flow through a module.
type links struct {
	m      *analysis.Module
	roots  []spirv.ID // the resources: variables, and the arguments of kernels
	types  []carriage // by slot
	nodes  []node     // by slot
	latest []int32    // by node, its last link
	all    []link
	// screen says, by its low bits, whether a word may be an id with a node. Few
	// instructions have one, and this passes over the others at one load a word.
	screen [screenSize]bool

	function *spirv.Function // that is being read
	uses     []spirv.Use
}

// spareLinks lends its memory to the next module of a directory.
var spareLinks = sync.Pool{New: func() any { return new(links) }}

func zeroed[T any](old []T, n int) []T { return append(old[:0], make([]T, n)...) }

func (l *links) release() {
	l.m, l.function = nil, nil
	spareLinks.Put(l)
}

func findLinks(m *analysis.Module) *links {
	l := spareLinks.Get().(*links)
	*l = links{
		m: m, types: zeroed(l.types, m.SlotCount()), nodes: zeroed(l.nodes, m.SlotCount()),
		latest: zeroed(l.latest, 1), all: zeroed(l.all, 1),
	}
	for in := range m.Declarations(m.Preamble()) {
		if in.Op().Class() == grammar.ClassTypeDeclaration && m.DefPos(in.Result()) == in.Pos {
			l.types[m.Slot(in.Result())] = l.classify(m.Type(in.Result()))
		}
	}
	for _, id := range m.Variables().All {
		if isResource(m.Def(id).StorageClass()) {
			l.addRoot(id)
		} else if l.carriageOf(id) == holder {
			l.add(id)
		}
	}
	kernels := map[spirv.ID]bool{}
	for _, entry := range m.EntryPoints {
		kernels[entry.Function] = kernels[entry.Function] || entry.Model == grammar.ExecutionModelKernel
	}
	for i := range m.Functions {
		l.function = &m.Functions[i]
		for _, id := range l.function.Parameters {
			switch c := l.carriageOf(id); {
			case kernels[l.function.ID] && (c == pointer || c == handle):
				l.addRoot(id)
			case c != plain:
				l.add(id)
			}
		}
		for in := range m.Instructions(l.function.Span) {
			if l.mayLink(in) {
				l.read(in)
			}
		}
	}
	return l
}

func (l *links) classify(t spirv.Type) carriage {
	carries := func(id spirv.ID) bool { return l.carriageOfType(id) != plain }
	switch t.Op() {
	case grammar.OpTypeImage, grammar.OpTypeSampler, grammar.OpTypeSampledImage,
		grammar.OpTypeAccelerationStructureKHR, grammar.OpTypeTensorARM:
		return handle
	case grammar.OpTypeArray, grammar.OpTypeRuntimeArray, grammar.OpTypeStruct:
		if carries(t.ElementType()) || slices.ContainsFunc(t.MemberTypes(), carries) {
			return handle
		}
	case grammar.OpTypePointer, grammar.OpTypeUntypedPointerKHR:
		switch t.StorageClass() {
		case grammar.StorageClassPhysicalStorageBuffer: // its address came from the application, as plain data
		case grammar.StorageClassFunction, grammar.StorageClassPrivate:
			if carries(t.Pointee()) {
				return holder
			}
		default:
			return pointer
		}
	}
	return plain
}

func (l *links) carriageOfType(id spirv.ID) carriage {
	if slot := l.m.Slot(id); slot >= 0 {
		return l.types[slot]
	}
	return plain
}

func (l *links) carriageOf(value spirv.ID) carriage { return l.carriageOfType(l.m.Def(value).Type()) }

func (l *links) nodeOf(id spirv.ID) node {
	if slot := l.m.Slot(id); slot >= 0 {
		return l.nodes[slot]
	}
	return 0
}

// add returns the node of an id, which it makes if need be; 0 if the id is undefined.
func (l *links) add(id spirv.ID) node {
	slot := l.m.Slot(id)
	if slot < 0 {
		return 0
	}
	if l.nodes[slot] == 0 {
		l.nodes[slot], l.latest = node(len(l.latest)), append(l.latest, 0)
		l.screen[id%screenSize] = true
	}
	return l.nodes[slot]
}

func (l *links) addRoot(id spirv.ID) {
	if l.add(id) != 0 {
		l.roots = append(l.roots, id)
	}
}

func (l *links) link(from spirv.ID, what link) {
	if n := l.add(from); n != 0 && (what.to != 0 || what.do != 0) {
		what.function, what.previous = l.function.Index, l.latest[n]
		l.latest[n], l.all = int32(len(l.all)), append(l.all, what)
	}
}

func (l *links) from(n node) iter.Seq[*link] {
	return func(yield func(*link) bool) {
		for i := l.latest[n]; i != 0 && yield(&l.all[i]); {
			i = l.all[i].previous
		}
	}
}

func (l *links) mayLink(in spirv.Instruction) bool {
	for _, word := range in.Words[1:] {
		if l.screen[word%screenSize] {
			return true
		}
	}
	op := grammar.Op(in.Words[0])
	return op == grammar.OpPhi || op == grammar.OpFunctionCall || op == grammar.OpVariable
}

// read adds the links of an instruction. A value is defined before its uses, so
// it has its node by then, unless it comes round a loop or out of a call.
func (l *links) read(in spirv.Instruction) {
	switch op := in.Op(); {
	case op != grammar.OpPhi && op != grammar.OpFunctionCall && op != grammar.OpVariable:
	case l.carriageOfType(in.Type()) == plain:
	case op == grammar.OpPhi:
		for pair := range slices.Chunk(in.Incoming(), 2) {
			l.link(pair[0], link{to: l.add(in.Result())})
		}
		return
	case op == grammar.OpFunctionCall:
		l.link(in.Callee(), link{to: l.add(in.Result())})
	default:
		l.add(in.Result())
	}
	if !slices.ContainsFunc(in.From(1), func(word uint32) bool { return l.nodeOf(spirv.ID(word)) != 0 }) {
		return
	}
	switch op := in.Op(); {
	case op == grammar.OpFunctionCall:
		l.readCall(in)
	case !op.Known():
		for _, word := range in.From(1) {
			if l.nodeOf(spirv.ID(word)) != 0 {
				l.link(spirv.ID(word), link{do: escapes})
			}
		}
	default:
		l.uses, _ = l.m.AppendUses(l.uses[:0], in)
		for _, use := range l.uses {
			if l.nodeOf(use.ID) != 0 {
				l.link(use.ID, l.use(in, use.ID))
			}
		}
	}
}

func (l *links) readCall(in spirv.Instruction) {
	callee := l.m.Function(in.Callee())
	for i, argument := range in.Arguments() {
		switch {
		case l.nodeOf(argument) == 0:
		case callee == nil || callee.IsDeclaration() || i >= len(callee.Parameters):
			l.link(argument, link{do: escapes})
		default:
			l.link(argument, link{to: l.add(callee.Parameters[i])})
		}
	}
}

// use returns the link for an operand that has a node.
func (l *links) use(in spirv.Instruction, id spirv.ID) link {
	op, operand, passesOn := in.Op(), l.carriageOf(id), l.carriageOfType(in.Type()) != plain
	switch {
	case op == grammar.OpReturnValue:
		return link{to: l.add(l.function.ID)}
	case op == grammar.OpStore && id == in.Object():
		return l.storeIn(in.Pointer())
	case operand == holder && id == in.Source():
		return l.storeIn(in.Target())
	case operand == holder && !passesOn:
		return link{} // it is the local variable that is read or written
	case op == grammar.OpArrayLength || op == grammar.OpUntypedArrayLengthKHR:
		return link{do: queries, selects: in.Pos}
	case op == grammar.OpLoad && operand == pointer && !l.loadsHandle(in), !passesOn:
		return link{do: operationOn(l.m.Module, in, id)}
	case operand == pointer && id == in.Base():
		return link{to: l.add(in.Result()), selects: in.Pos}
	}
	return link{to: l.add(in.Result())}
}

// loadsHandle reports whether a load only fetches the image, or the like, that a descriptor is.
func (l *links) loadsHandle(in spirv.Instruction) bool {
	return l.carriageOfType(in.Type()) == handle && l.m.TypeOf(in.Pointer()).PointsInto(grammar.StorageClassUniformConstant)
}

// storeIn follows a pointer or a handle into a local variable, but nowhere else.
func (l *links) storeIn(target spirv.ID) link {
	for range maxDepth {
		switch def := l.m.Def(target); {
		case l.carriageOf(target) != holder:
			return link{do: escapes}
		case def.Op() == grammar.OpVariable:
			return link{to: l.add(target)}
		default:
			target = def.Base()
		}
	}
	return link{do: escapes}
}
