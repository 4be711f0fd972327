package uniformity

import (
	"slices"

	"github.com/binspect/binspect/internal/spirv/dataflow"
	"github.com/binspect/binspect/internal/spirv/flow"
	"github.com/binspect/binspect/internal/spirv/grammar"
)

func endsInvocation(op grammar.Op) bool {
	switch op {
	case grammar.OpKill, grammar.OpTerminateInvocation, grammar.OpIgnoreIntersectionKHR, grammar.OpTerminateRayKHR,
		grammar.OpEmitMeshTasksEXT, grammar.OpAbortKHR:
		return true
	}
	return false
}

// addCalls gives functions and calls their ports.
func (b *builder) addCalls() {
	for _, f := range b.functions {
		if f != nil {
			ports := b.data.Functions[f.Index]
			f.in = b.markPorts(ports.In, f.entry(), parameter, int32(f.Index))
			f.out = slices.Concat(ports.Out, []node{f.survivors()})
			for i, n := range f.out {
				b.points[n].port, b.points[n].owner = int32(i+1), int32(f.Index)
			}
			for _, n := range ports.Out {
				b.points[n].role = result
			}
		}
	}
	for _, c := range b.data.Calls {
		if b.functions[c.Caller] != nil && b.functions[c.Callee] != nil {
			b.addCall(c)
		}
	}
	for _, f := range b.functions {
		if f != nil && f.fatal {
			b.linkSurvivors(f)
		}
	}
}

func (b *builder) markPorts(values []node, last node, r role, owner int32) []node {
	ports := slices.Concat(values, []node{last})
	for i, n := range ports {
		p := &b.points[n]
		p.role, p.port, p.owner = r, int32(i+1), owner
	}
	return ports
}

func (b *builder) addCall(c dataflow.Call) {
	caller, callee := b.functions[c.Caller], b.functions[c.Callee]
	enter, leave := b.add(control, c.Pos), b.add(survivors, c.Pos)
	b.markPorts(c.In, enter, argument, int32(len(b.calls)))
	callee.callers = append(callee.callers, int32(len(b.calls)))
	b.calls = append(b.calls, call{callee, slices.Concat(c.Out, []node{leave})})

	before := b.controlAt(caller, caller.BlockAt(c.Pos), c.Pos)
	b.link(enter, before)
	if callee.fatal {
		b.link(leave, before)
		caller.fatalCalls = append(caller.fatalCalls, leave)
	}
}

// linkSurvivors carries the loss of some invocations in a call to all that can
// follow it, and to the function's callers. They never come back.
func (b *builder) linkSurvivors(f *function) {
	c := b.source.CFG(f.Function)
	for i, block := range f.Blocks {
		if endsInvocation(terminator(c, flow.Block(i)).Op()) {
			end := b.add(survivors, block.Terminator)
			b.link(end, f.control(flow.Block(i)))
			b.link(f.survivors(), end)
		}
	}
	if len(f.fatalCalls) == 0 {
		return
	}
	after := node(len(b.points)) // and on, for the end of each block
	for i, block := range f.Blocks {
		end := b.add(control, block.Terminator)
		for _, to := range c.Successors.Of(flow.Block(i)) {
			b.link(f.control(to), end)
			b.link(after+node(to), end)
		}
	}
	for _, leave := range f.fatalCalls {
		b.link(after+node(f.BlockAt(b.points[leave].pos)), leave)
		b.link(f.survivors(), leave)
	}
}
