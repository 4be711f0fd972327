package report

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/binspect/binspect/internal/bef/tensorflow"
	"github.com/binspect/binspect/internal/render/doc"
)

// Need is something that a runtime must provide.
type Need struct {
	What string `json:"what" doc:"kernel, op or native function."`
	Name string `json:"name"`
}

// needs returns how often the file uses each thing that it needs. An op counts
// where it is executed, though one that is only created is needed too.
func (r *Kernels) needs() map[Need]int {
	uses := map[Need]int{}
	for _, kernel := range r.Kernels {
		uses[Need{"kernel", kernel.Name}] += kernel.UseCount
		for _, op := range kernel.Ops {
			if kernel.creates {
				op.UseCount = 0
			}
			uses[Need{"op", op.Name}] += op.UseCount
		}
	}
	for _, name := range r.NativeFunctions {
		uses[Need{"native function", name}] = 0
	}
	return uses
}

func compareNeeds(a, b Need) int {
	return cmp.Or(cmp.Compare(a.What, b.What), cmp.Compare(a.Name, b.Name))
}

// Provided is what a runtime has.
type Provided struct {
	names map[string]bool
	ops   bool
}

// NewProvided reads names between spaces, commas or line ends; # starts a comment.
// Ops are compared only if one of the names starts with "tf.".
func NewProvided(list string) *Provided {
	p := &Provided{names: map[string]bool{}}
	for line := range strings.Lines(list) {
		line, _, _ = strings.Cut(line, "#")
		for name := range strings.FieldsSeq(strings.ReplaceAll(line, ",", " ")) {
			p.names[name], p.ops = true, p.ops || strings.HasPrefix(name, tensorflow.OpPrefix)
		}
	}
	return p
}

func (p *Provided) lacks(need Need) bool {
	return p != nil && !p.names[need.Name] && (need.What != "op" || p.ops)
}

// Compare sets Missing, and reports whether anything is.
func (r *Kernels) Compare(p *Provided) bool {
	r.Missing = []Need{}
	for _, need := range slices.SortedFunc(maps.Keys(r.needs()), compareNeeds) {
		if p.lacks(need) {
			r.Missing = append(r.Missing, need)
		}
		r.opsUnchecked = r.opsUnchecked || need.What == "op" && !p.ops
	}
	return len(r.Missing) > 0
}

func (r *Kernels) viewMissing(p doc.Page) {
	if r.Missing == nil {
		return
	}
	p.Gap()
	for _, need := range r.Missing {
		p.Line().Add(doc.Error, "✗ the runtime lacks ").Plain(need.What).Plain(" ").Add(doc.Keyword, need.Name)
	}
	if len(r.Missing) == 0 {
		p.Line().Add(doc.Good, "the runtime lacks nothing")
	}
	if r.opsUnchecked {
		p.Line().Add(doc.Dim, "Ops were not compared, since the list has none such as tf.Relu.")
	}
}

// KernelTotal merges the needs of several files.
type KernelTotal struct {
	Provided *Provided // may be nil

	modules int
	rows    map[Need]totalRow
}

type totalRow struct {
	Need
	uses, modules int
}

// Add takes in one file.
func (t *KernelTotal) Add(r *Kernels) {
	if t.rows == nil {
		t.rows = map[Need]totalRow{}
	}
	t.modules++
	for need, uses := range r.needs() {
		row := t.rows[need]
		t.rows[need] = totalRow{need, row.uses + uses, row.modules + 1}
	}
}

// View shows the merged list.
func (t *KernelTotal) View(p doc.Page) {
	if t.modules < 2 {
		return
	}
	p.Heading().Plain("total of ").Count(t.modules, "BEF module")
	rows := slices.SortedFunc(maps.Values(t.rows), func(a, b totalRow) int { return compareNeeds(a.Need, b.Need) })
	p.Table(doc.Columns[totalRow]{
		doc.Words("what", doc.Plain, func(r *totalRow) string { return r.What }),
		doc.Words("name", doc.Keyword, func(r *totalRow) string { return r.Name }),
		doc.Int("uses", func(r *totalRow) int { return r.uses }),
		doc.Int("modules", func(r *totalRow) int { return r.modules }),
		doc.Cell("runtime", func(text *doc.Text, r *totalRow) {
			if t.Provided.lacks(r.Need) {
				text.Add(doc.Error, "✗ lacks it")
			}
		}),
	}.Table(doc.ListOf(rows)))
}
