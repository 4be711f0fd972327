package dataflow

import (
	"slices"

	"github.com/binspect/binspect/internal/graph"
	"github.com/binspect/binspect/internal/spirv"
	"github.com/binspect/binspect/internal/spirv/grammar"
)

// nodeAt returns the node of an instruction's result. One that has none, or
// whose id was taken, gets a node of its own.
func (b *builder) nodeAt(in spirv.Instruction) Node {
	switch {
	case in.Pos != 0 && b.Module.DefPos(in.Result()) == in.Pos:
		return b.Node(in.Result())
	case in.Op().HasResult():
		return b.add(Value, in.Pos, 0)
	}
	return b.add(Store, in.Pos, 0)
}

// linkOperands makes the operands of an instruction inputs of a node.
func (b *builder) linkOperands(node Node, in spirv.Instruction) {
	for _, id := range b.operands(in) {
		b.linkValue(node, id)
	}
}

// linkValue links a value and, if that is a pointer, the variable too.
func (b *builder) linkValue(node Node, id spirv.ID) {
	if !b.has(id, isValue) {
		return
	}
	b.link(node, b.Node(id))
	if !b.has(id, isHandle) {
		return
	}
	if root := b.Root(id); root != id {
		b.link(node, b.Node(root))
	}
}

// linkIndexes links a pointer without its variable, which gives no data to a store into it.
func (b *builder) linkIndexes(node Node, pointer spirv.ID) {
	if b.Root(pointer) != pointer {
		b.link(node, b.Node(pointer))
	}
}

// reader turns the code of one function into nodes, and into events for its cells.
type reader struct {
	*builder
	f      *spirv.Function
	block  spirv.BlockIndex
	starts []int32 // by block, and for the end: the place of its first event
	used   []cell
}

func (b *builder) readFunction(f *spirv.Function) {
	if f.IsDeclaration() {
		return
	}
	r := &reader{builder: b, f: f, starts: make([]int32, len(f.Blocks)+1)}
	b.events = b.events[:0]
	ports := b.Functions[f.Index]
	for i, p := range b.memoryPorts(f, reads) {
		entry := ports.In[len(f.Parameters)+i]
		r.begin(p.cell, entry)
		if len(b.calls.Callers.Of(f.Index)) == 0 {
			b.link(entry, b.Node(b.Module.Def(b.variableOf(p.cell).id).Initializer()))
		}
	}
	exits := b.memoryPorts(f, writes)
	for i, block := range f.Blocks {
		r.block = spirv.BlockIndex(i)
		for in := range b.Module.Instructions(block.Span) {
			r.readInstruction(in)
		}
		end := b.Module.At(block.Terminator)
		if end.Op() == grammar.OpReturn || end.Op() == grammar.OpReturnValue {
			b.linkValue(ports.Out[0], end.Value())
			r.events = append(r.events, event{kind: leave})
		}
		r.starts[i+1] = int32(len(r.events))
	}
	r.connect(exits, ports.Out[1:])
}

func (r *reader) readInstruction(in spirv.Instruction) {
	m, op := r.Module, in.Op()
	switch {
	case op == grammar.OpLabel, op.IsTerminator(), m.IsDebug(in):
		return
	case op.IsVariable():
		if index := r.regionOf(in.Result()).variable; in.Initializer() != 0 && r.home(index) == elsewhere {
			initial := r.add(Initial, in.Pos, in.Result())
			r.linkValue(initial, in.Initializer())
			r.write(initial, r.whole(index), false)
		}
		return
	}
	if callee := r.callee(in); callee != nil {
		r.readCall(in, callee)
		return
	}
	operands := r.operands(in)
	touches := func(id spirv.ID) bool { return r.has(id, isHandle) && r.accessOf(in, id) != 0 }
	if !op.HasResult() && !slices.ContainsFunc(operands, touches) {
		return
	}
	node := r.nodeAt(in)
	written := make([]spirv.ID, 0, 2)
	for _, id := range operands {
		if !r.has(id, isHandle) {
			r.linkValue(node, id)
			continue
		}
		a := r.accessOf(in, id)
		if r.handsOn(in, id) || a&(reads|writes) == writes {
			r.linkIndexes(node, id)
		} else {
			r.linkValue(node, id)
		}
		if a&reads != 0 {
			r.read(node, r.regionOf(id))
		}
		if a&writes != 0 {
			written = append(written, id)
		}
	}
	for _, pointer := range written {
		store := node
		if op.HasResult() || len(written) > 1 {
			store = r.add(Store, in.Pos, 0)
			r.link(store, node)
		}
		r.Nodes[store].Variable = r.Root(pointer)
		r.write(store, r.regionOf(pointer), r.accessOf(in, pointer)&replaces != 0)
	}
}

// handsOn reports whether an instruction only makes a pointer from another, or
// keeps it for later. Whatever reads through it will link the variable.
func (r *reader) handsOn(in spirv.Instruction, operand spirv.ID) bool {
	v := r.regionOf(operand).variable
	switch in.Op() {
	case grammar.OpStore:
		return v != elsewhere && v == r.variables[r.regionOf(in.Pointer()).variable].held
	case grammar.OpPhi, grammar.OpSelect:
		return v != elsewhere && v == r.regionOf(in.Result()).variable
	}
	return operand == BaseOf(r.Module, in)
}

func (r *reader) read(node Node, from region) {
	r.eachCell(from, func(c cell, _ bool) {
		switch v := r.variableOf(c); {
		case v.global && !v.written:
		case v.global && r.pooled:
			r.link(node, v.contents)
		default:
			r.record(event{load, c, node})
		}
	})
}

func (r *reader) write(node Node, to region, replacing bool) {
	v := &r.variables[r.home(to.variable)]
	if v.shared || v.global && r.pooled {
		r.link(v.contents, node)
	}
	if v.global && r.pooled {
		return
	}
	mayBeArray := v.parameter && v.shared // as a kernel's buffers are, whatever their type says
	r.eachCell(to, func(c cell, covered bool) {
		if replacing && covered && !mayBeArray {
			r.record(event{replace, c, node})
		} else {
			r.record(event{update, c, node})
		}
	})
}

func (r *reader) record(e event) {
	info := &r.cells[e.cell]
	if info.state == graph.None {
		v := r.variableOf(e.cell)
		initial := r.add(Initial, r.Module.DefPos(v.id), v.id)
		r.linkValue(initial, r.Module.Def(v.id).Initializer())
		r.begin(e.cell, initial)
	}
	isNewWriter := len(info.writers) == 0 || info.writers[len(info.writers)-1] != r.block
	if (e.kind == replace || e.kind == update) && isNewWriter {
		info.writers = append(info.writers, r.block)
	}
	r.events = append(r.events, e)
}

// begin gives a cell its state at the start of the function.
func (r *reader) begin(c cell, state Node) {
	r.cells[c].state, r.used = state, append(r.used, c)
}
