package dataflow

import (
	"slices"

	"github.com/binspect/binspect/internal/spirv"
)

// port is memory that passes in or out of a function.
type port struct {
	cell      cell
	parameter int // that points to it, or -1 for a module-level variable
}

// memoryPorts lists the ports that follow a function's parameters, or its result.
func (b *builder) memoryPorts(f *spirv.Function, direction access) []port {
	var ports []port
	for i, id := range f.Parameters {
		if b.accessThrough(f, i)&direction != 0 {
			ports = append(ports, port{b.variables[b.regionOf(id).variable].firstCell, i})
		}
	}
	globals := b.effects[f.Index].touched
	if direction == writes {
		globals = b.effects[f.Index].written
	}
	for _, v := range globals {
		b.eachCell(b.whole(v), func(c cell, _ bool) { ports = append(ports, port{c, -1}) })
	}
	return ports
}

func (b *builder) variableOf(c cell) *variable { return &b.variables[b.cells[c].variable] }

func (b *builder) makePorts(f *spirv.Function) {
	ports := &b.Functions[f.Index]
	for _, id := range f.Parameters {
		ports.In = append(ports.In, b.nodeAt(b.Module.Def(id)))
	}
	ports.Out = append(ports.Out, b.nodeAt(b.Module.At(f.Start)))
	for _, p := range b.memoryPorts(f, reads) {
		ports.In = append(ports.In, b.add(Entry, f.Start, b.variableOf(p.cell).id))
	}
	for _, p := range b.memoryPorts(f, writes) {
		v := b.variableOf(p.cell)
		exit := b.add(Exit, f.Start, v.id)
		ports.Out = append(ports.Out, exit)
		if v.parameter || len(b.calls.Callers.Of(f.Index)) == 0 {
			b.link(v.contents, exit)
		}
	}
}

func (r *reader) readCall(in spirv.Instruction, callee *spirv.Function) {
	call, arguments := Call{Pos: in.Pos, Caller: r.f.Index, Callee: callee.Index}, in.Arguments()
	for _, id := range arguments {
		node := r.add(Argument, in.Pos, 0)
		r.linkValue(node, id)
		call.In = append(call.In, node)
	}
	passed := map[variableIndex]int{}
	for _, p := range r.memoryPorts(callee, reads) {
		node := r.add(Argument, in.Pos, r.variableOf(p.cell).id)
		if p.parameter < 0 {
			r.record(event{pass, p.cell, node})
		} else {
			r.Nodes[node].Variable = r.Root(arguments[p.parameter])
			r.read(node, r.regionOf(arguments[p.parameter]))
			passed[r.regionOf(arguments[p.parameter]).variable]++
		}
		call.In = append(call.In, node)
	}
	call.Out = append(call.Out, r.nodeAt(in))
	// Backwards, so that what comes through a parameter adds to a module-level variable's new state.
	exits := r.memoryPorts(callee, writes)
	call.Out = append(call.Out, make([]Node, len(exits))...)
	for i, p := range slices.Backward(exits) {
		node := r.add(Effect, in.Pos, r.variableOf(p.cell).id)
		call.Out[1+i] = node
		if p.parameter < 0 {
			r.record(event{replace, p.cell, node})
			continue
		}
		pointer := arguments[p.parameter]
		to := r.regionOf(pointer)
		r.Nodes[node].Variable = r.Root(pointer)
		r.linkIndexes(node, pointer)
		hasAlias := passed[to.variable] > 1 || r.variables[to.variable].global
		r.write(node, to, !hasAlias)
	}
	r.Calls = append(r.Calls, call)
}
