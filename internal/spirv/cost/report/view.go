package report

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/binspect/binspect/internal/prose"
	"github.com/binspect/binspect/internal/render/doc"
	"github.com/binspect/binspect/internal/spirv/cost"
)

const (
	maxValues = 8  // that are named at a peak
	maxName   = 60 // bytes of a value's name
)

// Rows implements doc.Ranked.
func (r *Cost) Rows() *[]Function { return &r.Functions }

// Columns implements doc.Ranked.
func (*Cost) Columns() doc.Columns[Function] {
	figure := func(title string, get func(f *Function) uint64) doc.Column[Function] {
		return doc.Figure(title, func(t *doc.Text, f *Function) {
			if n := get(f); n > 0 {
				writeCount(t, n)
			}
		})
	}
	return doc.Columns[Function]{
		doc.Cell("function", func(t *doc.Text, f *Function) { f.writeName(t) }),
		doc.Int("live", func(f *Function) int { return f.MaxLive }),
		doc.Int("loops", func(f *Function) int { return f.LoopCount }),
		doc.Figure("ops", func(t *doc.Text, f *Function) { writeCount(t, f.OperationCount) }),
		figure("arith", func(f *Function) uint64 { return f.ArithmeticCount }),
		figure("memory", func(f *Function) uint64 { return f.MemoryCount }),
		figure("texture", func(f *Function) uint64 { return f.TextureCount }),
		figure("atomic", func(f *Function) uint64 { return f.AtomicCount }),
		figure("barrier", func(f *Function) uint64 { return f.BarrierCount }),
		figure("subgroup", func(f *Function) uint64 { return f.SubgroupCount }),
		figure("matrix", func(f *Function) uint64 { return f.MatrixCount }),
		figure("divergent", func(f *Function) uint64 { return uint64(f.DivergentBranchCount) }),
		figure("arrays", func(f *Function) uint64 { return uint64(f.DynamicArrayCount) }),
		doc.Cell("notes", func(t *doc.Text, f *Function) {
			if f.Open {
				t.Add(doc.Dim, "n = 1")
			}
		}),
	}
}

// View implements doc.Report.
func (r *Cost) View(p doc.Page) {
	if len(r.Functions) == 0 {
		p.Line().Plain("no functions")
		return
	}
	p.Sections(len(r.Functions), func(p doc.Page, i int) { r.Functions[i].view(p) })
	p.Sections(len(r.EntryPoints), func(p doc.Page, i int) { r.EntryPoints[i].view(p) })
	p.Gap()
	t := p.Line().Add(doc.Dim, "Static counts for one invocation, not timings: both sides of a branch count.")
	if slices.ContainsFunc(r.Functions, func(f Function) bool { return f.Open }) {
		t.Add(doc.Dim, " An unknown trip count, n, counts as 1.")
	}
}

func writeCount(t *doc.Text, n uint64) *doc.Text {
	if n >= cost.Most {
		return t.Add(doc.Warning, "≥2⁵³")
	}
	return t.Add(doc.Number, strconv.FormatUint(n, 10))
}

func (s *Totals) writeTotal(t *doc.Text) {
	writeCount(t, s.OperationCount).Plain(" " + prose.Plural(int(min(s.OperationCount, 2)), "operation"))
	if s.Open {
		t.Plain(" at n = 1")
	}
}

func (f *Function) writeName(t *doc.Text) *doc.Text {
	if f.Name.Value != "" {
		t.Add(doc.Name, prose.Demangle(f.Name.Value)).Plain(" ")
	}
	return t.Ref(doc.ID, "%", uint32(f.ID))
}

func (f *Function) view(p doc.Page) {
	t := f.writeName(p.Heading())
	if f.Declaration {
		t.Dot().Plain("declaration")
		return
	}
	f.writeTotal(t.Dot())
	t.Dot().Count(f.LoopCount, "loop")
	if f.DivergentBranchCount > 0 {
		t.Dot().Plain("diverges in ").Count(f.DivergentBranchCount, "block")
	}
	if f.Recursive {
		t.Dot().Add(doc.Warning, "recursive")
	}
	p.Gap()
	p.Table(f.tree())
	p.Gap()
	if f.Peak != nil {
		f.writePeak(p.Fact("live"))
	}
	for _, a := range f.Arrays {
		t := a.Value.write(p.Fact("indexed")).Plain(" at ")
		a.Place.write(t).Plain(": ")
		if a.Unrollable {
			t.Plain("stays in registers only if its loops are unrolled")
		} else {
			t.Add(doc.Warning, "by a run-time value, so it may not stay in registers")
		}
	}
}

func (f *Function) writePeak(t *doc.Text) {
	if f.LiveCoarse {
		t.Plain("at most ")
	}
	t.Count(f.MaxLive, "component").Plain(" in ").Ref(doc.ID, "%", uint32(f.Peak.Block)).Plain(" at ")
	f.Peak.write(t).Plain(": ")
	values := f.Peak.Values
	for i, v := range values[:min(len(values), maxValues)] {
		if i > 0 {
			t.Add(doc.Dim, ", ")
		}
		v.write(t)
	}
	if len(values) > maxValues {
		t.Add(doc.Dim, " and ").Int(doc.Dim, len(values)-maxValues).Add(doc.Dim, " more")
	}
}

func (v Value) write(t *doc.Text) *doc.Text {
	t.Add(doc.Type, prose.Clip(v.Type, maxName)).Plain(" ")
	if v.Name.Present {
		t.Plain(prose.Clip(v.Name.Value, maxName))
	} else {
		t.Ref(doc.ID, "%", uint32(v.ID))
	}
	if v.Size > 1 {
		t.Add(doc.Dim, " (").Int(doc.Dim, v.Size).Add(doc.Dim, ")")
	}
	return t
}

// write gives the source line without its directory, or else the offset.
func (p Place) write(t *doc.Text) *doc.Text {
	if !p.Source.Present {
		return t.Offset(p.Offset)
	}
	s := p.Source.Value
	s.File = s.File[strings.LastIndexAny(s.File, `/\`)+1:]
	return t.Source(s)
}

// writeMix lists operations, the most frequent first.
func writeMix(t *doc.Text, mix []Operations) {
	mix = slices.Clone(mix)
	slices.SortStableFunc(mix, func(a, b Operations) int { return cmp.Compare(b.Count, a.Count) })
	for i, o := range mix {
		if i > 0 {
			t.Add(doc.Dim, ", ")
		}
		writeCount(t, o.Count).Plain(" " + o.Kind)
	}
}

func (e *EntryPoint) view(p doc.Page) {
	t := p.Heading().Plain(e.Model+" entry point ").Add(doc.Name, e.Name)
	e.writeTotal(t.Dot())
	if size := e.SpellSize(); size != "" {
		t := p.Fact("workgroup").Plain(size)
		if e.MemorySize.Value > 0 {
			t.Dot().Size(int(e.MemorySize.Value)).Plain(" of memory")
		}
	}
	group := func(label string, wanted func(cost.Kind) bool) {
		mix := slices.DeleteFunc(slices.Clone(e.Mix), func(o Operations) bool { return !wanted(o.kind) })
		if len(mix) > 0 {
			writeMix(p.Fact(label), mix)
		}
	}
	group("arithmetic", cost.Kind.IsArithmetic)
	group("memory", cost.Kind.IsMemory)
	group("other", func(k cost.Kind) bool { return !k.IsArithmetic() && !k.IsMemory() })
	p.Fact("most live").Count(e.MaxLive, "component")
}
