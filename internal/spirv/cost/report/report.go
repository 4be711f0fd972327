// Package report holds what spirv cost shows.
package report

import (
	"github.com/binspect/binspect/internal/lazy"
	"github.com/binspect/binspect/internal/parallel"
	"github.com/binspect/binspect/internal/render/doc"
	"github.com/binspect/binspect/internal/spirv"
	"github.com/binspect/binspect/internal/spirv/analysis"
	"github.com/binspect/binspect/internal/spirv/cost"
	"github.com/binspect/binspect/internal/spirv/flow"
	"github.com/binspect/binspect/internal/spirv/grammar"
	"github.com/binspect/binspect/internal/spirv/pseudo"
	"github.com/binspect/binspect/internal/spirv/resource"
	"github.com/binspect/binspect/internal/spirv/specialize"
	"github.com/binspect/binspect/internal/spirv/uniformity"
)

// builder makes the rows of one module.
type builder struct {
	*cost.Module
	speller lazy.Value[*pseudo.Speller]
}

// New reports on some of a module's functions, and on the entry points that name one of them.
func New(m *analysis.Module, constants *specialize.Constants, functions []*spirv.Function) (*Cost, error) {
	b := &builder{Module: cost.Of(m, constants)}
	r := &Cost{Functions: make([]Function, len(functions))}
	parallel.For(len(functions), func(i int) { r.Functions[i] = b.function(functions[i]) })

	chosen := make([]bool, len(m.Functions))
	for _, f := range functions {
		chosen[f.Index] = true
	}
	var entries []spirv.EntryPoint
	for _, entry := range m.EntryPoints {
		if f := m.Function(entry.Function); f != nil && chosen[f.Index] {
			entries = append(entries, entry)
		}
	}
	sizes, err := resource.MemorySizes(m, constants, entries)
	for i, e := range entries[:len(sizes)] {
		c := &b.Costs[m.Function(e.Function).Index]
		r.EntryPoints = append(r.EntryPoints, EntryPoint{
			Name: e.Name, Model: e.Model.String(), Function: e.Function, Workgroup: resource.WorkgroupOf(constants, e),
			MemorySize: sizes[i], MaxLive: c.MaxLive, Totals: totalsOf(c),
		})
	}
	return r, err
}

func totalsOf(c *cost.Function) Totals {
	w := &c.Weighted
	return Totals{
		OperationCount: w.Total(), ArithmeticCount: w.Sum(cost.Kind.IsArithmetic), MemoryCount: w.Sum(cost.Kind.IsMemory),
		TextureCount: w[cost.Texture], AtomicCount: w[cost.Atomic], BarrierCount: w[cost.Barrier],
		SubgroupCount: w[cost.Subgroup], MatrixCount: w[cost.Matrix], CallCount: w[cost.Call],
		Open: c.Open, Mix: mixOf(w),
	}
}

func mixOf(mix *cost.Mix) []Operations {
	var list []Operations
	for k, n := range mix {
		if n > 0 {
			list = append(list, Operations{cost.Kind(k).String(), n, cost.Kind(k)})
		}
	}
	return list
}

func (b *builder) function(f *spirv.Function) Function {
	c := &b.Costs[f.Index]
	row := Function{
		ID: f.ID, Name: doc.Maybe[string]{Value: f.Name, Present: f.Named}, Declaration: f.IsDeclaration(),
		Recursive: b.Calls().Recursive(f.Index), MaxLive: c.Live.Peak, LiveCoarse: c.Live.Coarse, Totals: totalsOf(c),
		LoopCount: len(c.Regions) - 1, DivergenceKnown: b.Uniformity.Covers(f), Outside: regionOf(&c.Regions[0]),
		Blocks: make([]Block, len(f.Blocks)), Loops: make([]Loop, len(c.Regions)-1),
	}
	for i, block := range f.Blocks {
		row.Blocks[i] = Block{
			ID: block.Label, LiveInCount: c.Live.LiveIn[i], MaxLive: c.Live.Peaks[i],
			Divergent:       b.Uniformity.Block(f, flow.Block(i)).Diverges(uniformity.Workgroup),
			DivergentBranch: b.Uniformity.Branch(f, flow.Block(i)).Diverges(uniformity.Workgroup),
		}
		if row.Blocks[i].DivergentBranch {
			row.DivergentBranchCount++
		}
	}
	for i := range row.Loops {
		row.Loops[i] = b.loop(f, &c.Regions[1+i])
	}
	for _, p := range c.Barriers {
		row.Barriers = append(row.Barriers, b.barrier(f, p))
	}
	if c.Live.Peak > 0 {
		row.Peak = &Peak{Place: b.place(c.Live.PeakAt), Block: f.Blocks[f.BlockAt(c.Live.PeakAt)].Label}
		for _, v := range c.Live.Before(c.Live.PeakAt) {
			row.Peak.Values = append(row.Peak.Values, b.value(v.ID, b.Def(v.ID).Op().IsVariable()))
		}
	}
	for _, a := range c.Arrays {
		row.Arrays = append(row.Arrays, Array{b.value(a.Variable, true), b.place(a.Pos), a.Unrollable})
		if !a.Unrollable {
			row.DynamicArrayCount++
		}
	}
	return row
}

func regionOf(r *cost.Region) Region {
	return Region{Mix: mixOf(&r.Mix), OperationCount: r.Work, MaxLive: r.MaxLive}
}

// header returns the label that starts a region, unless that is the code outside all loops.
func (b *builder) header(f *spirv.Function, region int) doc.Maybe[spirv.ID] {
	if region == 0 {
		return doc.Maybe[spirv.ID]{}
	}
	return doc.Some(f.Blocks[b.Costs[f.Index].Regions[region].Header].Label)
}

func (b *builder) loop(f *spirv.Function, r *cost.Region) Loop {
	block := f.Blocks[r.Header]
	l := Loop{
		Header: block.Label, Parent: b.header(f, r.Parent), parent: r.Parent,
		Place:        Place{block.Start.Offset(), sourceOf(b.SourceIn(block.Span))},
		TripCount:    doc.Maybe[uint64]{Value: r.Most, Present: r.Exact},
		MaxTripCount: doc.Maybe[uint64]{Value: r.Most, Present: r.Bounded},
		SpecIDs:      r.SpecIDs, RunCount: r.Runs, OpenLoopCount: r.OpenLoops, Irreducible: r.Irreducible,
		Control: grammar.KindLoopControl.Format(uint32(b.At(block.Merge).LoopControl())), Region: regionOf(r),
	}
	if scope := b.Uniformity.Loop(f, r.Header).Narrowest(); scope != uniformity.Nowhere {
		l.Divergent, l.DivergentIn = true, doc.Some(scope.String())
	}
	if !r.Bounded && r.Condition != 0 {
		var t doc.Text
		b.speller.Get(func() *pseudo.Speller { return pseudo.NewSpeller(b.Module.Module) }).Value(&t, r.Condition)
		l.Condition = doc.Some(string(t.Buf))
	}
	return l
}

func (b *builder) barrier(f *spirv.Function, p cost.Place) Barrier {
	in := b.At(p.Pos)
	row := Barrier{Place: b.place(p.Pos), Opcode: in.Op().String(), Loop: b.header(f, p.Region), region: p.Region}
	if in.ExecutionScope() == 0 { // nothing waits at it
		return row
	}
	scope := uniformity.Workgroup
	if stated, _ := b.IntConstant(in.ExecutionScope()); grammar.Scope(stated) == grammar.ScopeSubgroup {
		scope = uniformity.Subgroup
	}
	row.Scope, row.Divergent = doc.Some(scope.String()), b.Uniformity.Control(p.Pos).Diverges(scope)
	return row
}

func (b *builder) place(at spirv.Pos) Place { return Place{at.Offset(), sourceOf(b.SourceAt(at))} }

func sourceOf(s spirv.Source) doc.Maybe[doc.Source] {
	return doc.Maybe[doc.Source]{Value: doc.Source{File: s.File, Line: int(s.Line)}, Present: s.Known}
}

// value describes an id or, if it is held, what the id points to.
func (b *builder) value(id spirv.ID, held bool) Value {
	t := b.TypeOf(id)
	if held {
		t = b.HeldType(b.Def(id))
	}
	return Value{ID: id, Name: doc.NonZero(b.Name(id)), Type: t.String(), Size: b.Sizes.Of(t.ID)}
}
