package report

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/binspect/binspect/internal/prose"
	"github.com/binspect/binspect/internal/render/doc"
	"github.com/binspect/binspect/internal/spirv"
	"github.com/binspect/binspect/internal/spirv/pseudo"
	"github.com/binspect/binspect/internal/spirv/trips"
)

func (c *Code) printDeclarations(styled bool, emit codeEmitter) {
	comment := &doc.Text{Styled: styled}
	printer := pseudo.Printer{Speller: c.speller, Styled: styled, Emit: func(text *doc.Text, line *pseudo.Line) {
		comment.Reset()
		c.commentIDs(comment, line)
		emit(text, comment, line)
	}}
	printer.Declarations(c.used)
}

// functionWriter prints functions, one at a time, and keeps its memory from one to the next.
type functionWriter struct {
	*Code
	builder *pseudo.Builder
	printer pseudo.Printer
	comment doc.Text

	// These are of the function in hand.
	body   body
	faults map[int][]fault // by the number of their line
	number int
	emit   codeEmitter
}

func (c *Code) newWriter() *functionWriter {
	w := &functionWriter{Code: c, builder: c.speller.NewBuilder()}
	w.printer = pseudo.Printer{Speller: c.speller, Emit: w.line}
	return w
}

func (c *Code) printFunction(i int, styled bool, emit codeEmitter) {
	w := c.writers.Get().(*functionWriter)
	defer c.writers.Put(w)
	var tree pseudo.Function
	c.bodies.Fill(&w.body, i)
	w.body.wordsAll = true
	w.body.check(func() { tree = w.builder.Build(w.body.CFG) })
	w.faults, w.number, w.emit = c.placeFaults(&w.body, tree), 0, emit
	w.printer.Styled, w.comment.Styled = styled, styled
	w.printer.Function(tree)
}

// line passes on a line with its comment.
func (w *functionWriter) line(text *doc.Text, line *pseudo.Line) {
	b, comment := &w.body, &w.comment
	comment.Reset()
	if w.number == 0 {
		w.commentFunction(comment, b)
	} else {
		if line.Header != 0 {
			commentConstruct(comment, b, line)
		}
		b.writeHazard(comment, line.At)
		w.commentIDs(comment, line)
	}
	if here := w.faults[w.number]; here != nil {
		const most = 3
		writeSome(comment.Dot(), here, most, " · ", func(f *fault) {
			comment.Add(doc.Error, "✗ "+f.Rule.Name+": "+f.Common().Finding().Message)
		})
	}
	w.number++
	w.emit(text, comment, line)
}

func commentConstruct(t *doc.Text, b *body, line *pseudo.Line) {
	header := b.Module.Block(b.Function, line.Header)
	t.Add(doc.Dim, constructWord(line.Kind)).Ref(doc.Dim, " %", uint32(line.Header))
	if line.Kind != pseudo.If && line.Kind != pseudo.Switch { // a loop's header may end in either
		writeTrips(t, b.analyses.Trips().Of(b.Function, header))
	}
	b.writeDivergence(t, header)
}

// writeTrips adds a loop's count to its comment, if anything is known of it.
func writeTrips(t *doc.Text, count trips.Count) {
	if !count.Bounded {
		return
	}
	t.Dot()
	if !count.Exact {
		t.Plain("at most ")
	}
	t.Count(int(count.Most), "trip")
	if len(count.SpecIDs) > 0 {
		t.Add(doc.Dim, " by default")
	}
}

func constructWord(kind pseudo.StmtKind) string {
	switch kind {
	case pseudo.If:
		return "if"
	case pseudo.Switch:
		return "switch"
	}
	return "loop"
}

// placeFaults returns the faults by the number of their line: the one that has the
// instruction, or else the first of its block, or else the function's own.
func (c *Code) placeFaults(b *body, tree pseudo.Function) map[int][]fault {
	if len(b.faults) == 0 {
		return nil
	}
	byPos, byBlock, number := map[spirv.Pos]int{}, map[spirv.ID]int{}, 0
	printer := pseudo.Printer{Speller: c.speller, Emit: func(_ *doc.Text, line *pseudo.Line) {
		for _, pos := range line.At {
			byPos[pos] = cmp.Or(byPos[pos], number)
		}
		if line.Block != 0 {
			byBlock[line.Block] = cmp.Or(byBlock[line.Block], number)
		}
		number++
	}}
	printer.Function(tree)
	placed := map[int][]fault{}
	for _, f := range b.faults {
		line := cmp.Or(byPos[f.Pos], byBlock[b.Label(f.block)])
		placed[line] = append(placed[line], f)
	}
	return placed
}

func (c *Code) commentFunction(t *doc.Text, b *body) {
	t.Ref(doc.Dim, "%", uint32(b.Function.ID))
	b.traits.write(t, " · ")
	if len(b.traits.EntryModels) == 0 || len(c.m.EntryPoints) > maxListed {
		return
	}
	i := slices.IndexFunc(c.m.EntryPoints, func(e spirv.EntryPoint) bool { return e.Function == b.Function.ID })
	size, ok := c.m.Constants().WorkgroupSize(c.m.EntryPoints[i])
	if !ok {
		return
	}
	var axes []string
	for _, axis := range size {
		text := "?"
		if axis.Known {
			text = strconv.FormatUint(axis.Size, 10)
		}
		if axis.IsParameter {
			text += " (spec " + strconv.FormatUint(uint64(axis.SpecIDs[0]), 10) + ")"
		} else if len(axis.SpecIDs) > 0 {
			text += " (from " + prose.Count(len(axis.SpecIDs), "spec constant") + ")"
		}
		axes = append(axes, text)
	}
	t.Dot().Add(doc.Dim, strings.Join(axes, " × "))
}

// commentIDs lists the results of a line's instructions.
func (c *Code) commentIDs(t *doc.Text, line *pseudo.Line) {
	if !c.options.IDs {
		return
	}
	separator := " · "
	for _, pos := range line.At {
		if id := c.m.At(pos).Result(); id != 0 {
			t.Sep(separator).Ref(doc.ID, "%", uint32(id))
			separator = " "
		}
	}
}
