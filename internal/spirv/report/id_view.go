package report

import (
	"slices"
	"strings"

	"github.com/binspect/binspect/internal/prose"
	"github.com/binspect/binspect/internal/render/doc"
	"github.com/binspect/binspect/internal/spirv"
	"github.com/binspect/binspect/internal/spirv/grammar"
)

// View implements doc.Report.
func (r *ID) View(p doc.Page) {
	r.writeHeading(p.Heading())
	r.viewFacts(p)
	p.Gap()
	r.viewChains(p, "comes from", r.SourceChains)
	r.viewChains(p, "reaches", r.SinkChains)
	if r.Coarse {
		p.Line().Add(doc.Warning, "The module recurses or is past a limit, so some of these may be too many.")
		p.Gap()
	}
	p.Table(doc.Columns[IDUser]{
		doc.Offset("offset", func(u *IDUser) int { return u.Offset }),
		doc.Cell("used by", func(t *doc.Text, u *IDUser) { r.writeInstruction(t, u.in) }),
		doc.Cell("in", func(t *doc.Text, u *IDUser) {
			if u.Function.Present {
				r.mention(t, u.Function.Value)
			}
		}),
		doc.Place("source", func(t *doc.Text, u *IDUser) { writeSource(t, u.Source) }),
		doc.Aside("code", func(t *doc.Text, u *IDUser) { writeCode(t, r.m, u.Source) }),
	}.Table(r.Users))
}

func (r *ID) writeHeading(t *doc.Text) {
	r.writeID(t, r.ID)
	if r.names.Spell(r.ID) != r.ID.String() { // messages go by the number
		t.Dot().Ref(doc.Plain, "id ", uint32(r.ID))
	}
	t.Dot().Plain(r.kindOf(r.ID))
	if f, _ := r.m.Owner(r.ID); f != nil && f.ID != r.ID {
		identityOf(f).write(t.Plain(" in "))
	}
	if r.Block.Present && r.Block.Value != r.ID {
		r.writeID(t.Plain(", block "), r.Block.Value)
	}
	t.Dot().Plain("at ").Offset(r.Offset)
	if r.Source.Present {
		t.Dot().Source(r.Source.Value)
	}
}

// kindOf says in a word or two what an id is.
func (r *ID) kindOf(id spirv.ID) string {
	def := r.m.Def(id)
	switch op := def.Op(); {
	case op.IsVariable():
		return def.StorageClass().String() + " variable"
	case op == grammar.OpFunction:
		return "function"
	case op == grammar.OpFunctionParameter:
		return "parameter"
	case op == grammar.OpLabel:
		return "block"
	case strings.HasPrefix(op.String(), "OpSpecConstant"):
		return "specialization constant"
	case strings.HasPrefix(op.String(), "OpConstant"):
		return "constant"
	case strings.HasPrefix(op.String(), "OpType"):
		return "type"
	case def.Type() != 0:
		return "value"
	}
	return def.Op().String()
}

func (r *ID) viewFacts(p doc.Page) {
	def := r.m.Def(r.ID)
	r.writeInstruction(p.Fact("definition"), def)
	if r.Type.Present {
		p.Fact("type").Add(doc.Type, r.code.Name(r.Type.Value))
	}
	isOnlyName := string(r.Expression) == r.code.Name(r.ID) && (r.kindOf(r.ID) != "type" || def.Op() == grammar.OpTypeStruct)
	if !isOnlyName {
		r.code.Definition(p.Fact("expression"), r.ID)
	}
	if line := r.m.SourceText(r.m.SourceAt(def.Pos)); line != "" {
		writeCode(p.Fact("code"), r.m, r.Source)
	}
	r.Divergence.view(p)
	if len(r.Decorations) > 0 {
		t := p.Fact("decorations")
		writeSome(t, r.Decorations, maxListed, ", ", func(d *IDDecoration) {
			if d.Member.Present {
				t.Add(doc.Dim, "member ").Int(doc.Dim, int(d.Member.Value)).Add(doc.Dim, ": ")
			}
			writeClipped(t, string(d.Text))
		})
	}
	if r.Type.Present && len(r.SourceChains) == 0 && r.Function.Present {
		p.Fact("comes from").Add(doc.Dim, "no input, resource or specialization constant")
	}
	if r.Type.Present && len(r.SinkChains) == 0 && r.Function.Present {
		p.Fact("reaches").Add(doc.Dim, "no module-level variable")
	}
	if r.Users.Len == 0 {
		p.Fact("used by").Add(doc.Dim, "nothing")
	}
}

// maxOperands is how many words of an instruction a table shows. A phi or a
// structure may have thousands.
const maxOperands = 32

func (r *ID) writeInstruction(t *doc.Text, in spirv.Instruction) {
	if len(in.Words) <= maxOperands {
		r.names.Printer().Instruction(t, in)
		return
	}
	in.Words = in.Words[:maxOperands-1] // an odd number keeps the pairs of a phi whole
	r.names.Printer().Instruction(t, in)
	t.Add(doc.Dim, " "+prose.Ellipsis)
}

func (r *ID) viewChains(p doc.Page, title string, chains []Chain) {
	p.Table(doc.Columns[Chain]{
		doc.Cell(title, func(t *doc.Text, c *Chain) {
			if c.End.Present {
				r.writeID(t, c.End.Value)
			} else {
				t.Add(doc.Dim, "(memory)")
			}
		}),
		doc.Cell("what", r.writeEnd),
		doc.Cell("chain", r.writeChain),
	}.Table(doc.ListOf(chains)))
	p.Gap()
}

// writeEnd says what a source or a sink is to the pipeline.
func (r *ID) writeEnd(t *doc.Text, c *Chain) {
	id := c.End.Value
	switch def := r.m.Def(id); {
	case id == 0:
		t.Plain("behind a pointer")
	case def.Op().IsVariable():
		t.Plain(def.StorageClass().String())
	case def.Op() == grammar.OpFunctionParameter:
		t.Plain("parameter")
		if owner, _ := r.m.Owner(id); owner != nil { // an invalid module may have one outside all functions
			r.mention(t.Plain(" of "), owner.ID)
		}
	}
	for _, kind := range []grammar.Decoration{
		grammar.DecorationLocation, grammar.DecorationDescriptorSet, grammar.DecorationBinding, grammar.DecorationSpecId,
	} {
		if d, ok := r.m.Decoration(id, kind); ok {
			t.Sep(", ").Plain(strings.TrimPrefix(kind.String(), "Descriptor")).Ref(doc.Plain, " ", d.Value())
		}
	}
	if d, ok := r.m.Decoration(id, grammar.DecorationBuiltIn); ok {
		t.Sep(", ").Plain(grammar.KindBuiltIn.Format(d.Value()))
	}
}

// maxWaypoints is how many steps of a chain a table shows.
const maxWaypoints = 10

// writeChain shows the variables, calls and computations on a chain, and leaves
// out the loads and access chains between them.
func (r *ID) writeChain(t *doc.Text, c *Chain) {
	var words []string
	for i, step := range c.Steps {
		if c.Omitted && i == c.gap {
			words = append(words, prose.Ellipsis)
		}
		in := step.in
		switch op := in.Op(); {
		case op == grammar.OpFunctionCall:
			words = append(words, r.functionWord(in.Callee()))
		case op == grammar.OpFunction:
			words = append(words, r.functionWord(in.Result()))
		case in.Result() == r.ID, op.IsVariable(), op == grammar.OpFunctionParameter, !step.Function.Present:
			words = append(words, r.names.Spell(in.Result()))
		case op.HasResult() && op.Class() != grammar.ClassMemory:
			words = append(words, r.operationOf(in)+" "+r.names.Spell(in.Result()))
		}
		if step.Variable.Present {
			words = append(words, r.names.Spell(step.Variable.Value))
		}
	}
	words = slices.Compact(words)
	if len(words) > maxWaypoints {
		words = slices.Replace(words, maxWaypoints/2, len(words)-maxWaypoints/2+1, prose.Ellipsis)
	}
	writeSome(t, words, maxWaypoints, " → ", func(word *string) { t.Plain(*word) })
}

func (r *ID) functionWord(id spirv.ID) string {
	name := string(r.mention(new(doc.Text), id).Buf)
	if strings.Contains(name, "(") {
		return name
	}
	return name + "()"
}

func (r *ID) operationOf(in spirv.Instruction) string {
	set, number, _ := r.m.ExtInst(in)
	if known := set.Instruction(number); known != nil {
		return known.Name
	}
	return strings.TrimPrefix(in.Op().String(), "Op")
}
