package dataflow

import (
	"slices"

	"github.com/binspect/binspect/internal/graph"
	"github.com/binspect/binspect/internal/spirv"
	"github.com/binspect/binspect/internal/spirv/grammar"
)

// variable is memory with a name: an OpVariable, or what a parameter points to.
type variable struct {
	id       spirv.ID
	contents Node
	// cuts are where its cells start and end, counted in scalars.
	cuts      []int64
	firstCell cell
	held      variableIndex // what the pointers or images stored in it point to

	global, parameter bool
	shared            bool // others may see a store before the invocation ends
	written           bool
	escaped           bool // pointers that we cannot follow may point into it
}

type variableIndex int32

// elsewhere stands for all memory that is reached by pointers that we cannot
// follow, and so also for the variables that have escaped.
const elsewhere variableIndex = 0

// cell is a part of a variable that is followed on its own.
type cell int32

type cellInfo struct {
	variable variableIndex
	// While its function is read: its state, and the blocks that write it.
	state   Node
	writers []spirv.BlockIndex
}

// unbounded is the size of a runtime array, and of anything too large to count.
const unbounded = 1 << 40

// measure counts the scalars of a type.
func (b *builder) measure(t spirv.Type) int64 {
	count := uint64(max(t.ComponentCount(), t.ColumnCount()))
	switch t.Op() {
	case grammar.OpTypeStruct:
		size := int64(0)
		for _, member := range t.MemberTypes() {
			size += b.sizeOf(member)
		}
		return size
	case grammar.OpTypeArray:
		count, _ = b.Module.IntConstant(t.Length())
	case grammar.OpTypeVector, grammar.OpTypeMatrix, grammar.OpTypeRuntimeArray:
	default:
		return 1
	}
	element := b.sizeOf(t.Element().ID)
	if count == 0 || count > uint64(unbounded/element) {
		return max(unbounded, element)
	}
	return int64(count) * element
}

func (b *builder) sizeOf(typ spirv.ID) int64 {
	const largest = unbounded << 6 // so that the members of a structure can be summed
	if n := b.Node(typ); n != graph.None {
		return min(max(b.sizes[n], 1), largest)
	}
	return 1
}

func (b *builder) declare(id spirv.ID, pos spirv.Pos, size int64) *variable {
	if id != 0 {
		b.setRegion(id, region{variableIndex(len(b.variables)), true, 0, size})
	}
	b.variables = append(b.variables, variable{
		id: id, contents: b.add(Contents, pos, id), cuts: []int64{0, size}, global: id == 0, shared: id == 0,
	})
	return &b.variables[len(b.variables)-1]
}

func (b *builder) declareVariable(in spirv.Instruction) {
	m := b.Module
	v := b.declare(in.Result(), in.Pos, b.sizeOf(m.HeldType(in).ID))
	owner, _ := m.Owner(v.id)
	v.global = owner == nil
	switch in.StorageClass() {
	case grammar.StorageClassFunction, grammar.StorageClassPrivate:
	case grammar.StorageClassOutput:
		v.shared = m.Has(grammar.CapabilityGeometry) // each OpEmitVertex sends them on
	default:
		v.shared = true
	}
}

// cut makes a region a whole number of cells, if there is room. A parameter
// stays one cell, since each caller divides its argument in its own way.
func (b *builder) cut(r region) {
	v := &b.variables[r.variable]
	for _, at := range [...]int64{r.from, r.to} {
		i, found := slices.BinarySearch(v.cuts, at)
		if !found && !v.parameter && r.variable != elsewhere && len(v.cuts) <= maxCells {
			v.cuts = slices.Insert(v.cuts, i, at)
		}
	}
}

func (b *builder) divideVariables() {
	for i := range b.variables {
		v := &b.variables[i]
		if v.escaped {
			b.link(v.contents, b.variables[elsewhere].contents)
		}
		if v.global && (!v.written || v.escaped) { // it has no state of its own to follow
			b.link(b.Node(v.id), b.Node(b.Module.Def(v.id).Initializer()))
		}
		v.firstCell = cell(len(b.cells))
		for range len(v.cuts) - 1 {
			b.cells = append(b.cells, cellInfo{variable: variableIndex(i), state: graph.None})
		}
	}
}

// home returns the variable whose cells hold the state of another.
func (b *builder) home(v variableIndex) variableIndex {
	if b.variables[v].escaped {
		return elsewhere
	}
	return v
}

// eachCell visits the cells that a region may touch, and says if it surely covers each.
func (b *builder) eachCell(r region, visit func(c cell, covered bool)) {
	if b.home(r.variable) == elsewhere {
		visit(b.variables[elsewhere].firstCell, false)
		return
	}
	v := &b.variables[r.variable]
	for i, from := range v.cuts[:len(v.cuts)-1] {
		if to := v.cuts[i+1]; from < r.to && r.from < to {
			visit(v.firstCell+cell(i), r.exact && r.from <= from && to <= r.to)
		}
	}
}

func (b *builder) whole(index variableIndex) region {
	cuts := b.variables[index].cuts
	return region{index, true, 0, cuts[len(cuts)-1]}
}
