package edit

import (
	"slices"

	"github.com/binspect/binspect/internal/spirv"
	"github.com/binspect/binspect/internal/spirv/grammar"
)

// A Base is a module of which patches can be made. It may break any rule.
type Base struct {
	*spirv.Module
	users [][]spirv.Pos // by slot
}

// NewBase indexes a module that decoded without error.
func NewBase(m *spirv.Module) *Base {
	b := &Base{m, make([][]spirv.Pos, m.SlotCount())}
	var ids []spirv.ID
	for in := range m.Instructions(m.All()) {
		ids = b.AppendMentions(ids[:0], in)
		for _, id := range ids {
			slot := m.Slot(id)
			b.users[slot] = append(b.users[slot], in.Pos)
		}
	}
	return b
}

// AppendMentions appends the defined ids that an instruction may refer to. Where
// the grammar does not know it, any word may be one.
func (b *Base) AppendMentions(dst []spirv.ID, in spirv.Instruction) []spirv.ID {
	start := len(dst)
	uses, fit := b.AppendUses(make([]spirv.Use, 0, 8), in)
	for _, use := range uses {
		dst = append(dst, use.ID)
	}
	if fit == spirv.FitUnknown && isOpaque(in) {
		for _, word := range in.From(1 + in.Op().ResultWord()) {
			dst = append(dst, spirv.ID(word))
		}
	}
	defined := slices.DeleteFunc(dst[start:], func(id spirv.ID) bool { return b.DefPos(id) == 0 })
	return dst[:start+len(defined)]
}

// isOpaque tells the unknown instructions from those with an unknown enumerant.
func isOpaque(in spirv.Instruction) bool { return !in.Op().Known() || in.Op() == grammar.OpExtInst }

// Users returns the instructions that mention an id, once for each mention.
func (b *Base) Users(id spirv.ID) []spirv.Pos {
	if slot := b.Slot(id); slot >= 0 {
		return b.users[slot]
	}
	return nil
}

// A Patch is a set of changes to the instructions of a Base. Changes may overlap;
// removal wins, and otherwise the last. The result need not be valid.
type Patch struct {
	*Base
	m *Module // only for new ids, and for questions

	removed, cut []bool // by Pos: an instruction that starts there; an operand's word
	replaced     map[spirv.Pos]Code
	inserted     map[spirv.Pos]Code // before the instruction there
	substitutes  Renaming
	declared     Code
	zeros        map[spirv.ID]spirv.ID // by type
	nullable     map[spirv.ID]bool
	rewired      map[spirv.FunctionIndex]bool
}

// Patch returns a patch that changes nothing yet.
func (b *Base) Patch() *Patch {
	return &Patch{
		Base: b, m: &Module{decoded: b.Module, bound: spirv.ID(b.Bound)},
		removed: make([]bool, len(b.Words)), cut: make([]bool, len(b.Words)),
		replaced: map[spirv.Pos]Code{}, inserted: map[spirv.Pos]Code{}, substitutes: Renaming{},
		zeros: map[spirv.ID]spirv.ID{}, nullable: map[spirv.ID]bool{}, rewired: map[spirv.FunctionIndex]bool{},
	}
}

// Remove removes an instruction; for an OpFunction, the function. Code that used
// its result gets zero instead. Whatever else mentions it goes too, in turn.
func (p *Patch) Remove(at spirv.Pos) {
	for work := []spirv.Pos{at}; len(work) > 0; work = work[1:] {
		in := p.At(work[0])
		if in.Pos == 0 || p.removed[in.Pos] {
			continue
		}
		p.removed[in.Pos] = true
		if f := p.FunctionAt(in.Pos); f != nil && f.Start == in.Pos {
			for part := range p.Instructions(f.Span) {
				work = append(work, part.Pos)
			}
		}
		if in.End() < p.All().End && spirv.IsContinuation(p.At(in.End()).Op()) {
			work = append(work, in.End())
		}
		for _, user := range p.Users(in.Result()) {
			if !p.removed[user] && !p.survives(p.At(user), in) {
				work = append(work, user)
			}
		}
	}
}

// survives reports whether a user can do without a definition.
func (p *Patch) survives(user, def spirv.Instruction) bool {
	switch op := user.Op(); {
	case op == grammar.OpEntryPoint:
		return def.Op() != grammar.OpFunction
	case op == grammar.OpGroupDecorate || op == grammar.OpGroupMemberDecorate:
		return def.Op() != grammar.OpDecorationGroup
	case p.FunctionAt(user.Pos) == nil || p.m.isRemark(user) || !op.Known():
		return false
	case op.IsTerminator() || def.Op() == grammar.OpLabel:
		return true
	}
	return def.Op() != grammar.OpFunction && p.hasStandIn(def.Type())
}

// Substitute removes the definition of an id, and has its users use another.
func (p *Patch) Substitute(id, other spirv.ID) {
	if other = p.resolve(other); other == id || p.DefPos(id) == 0 {
		return
	}
	p.substitutes[id], p.removed[p.DefPos(id)] = other, true
	for _, user := range p.Users(id) {
		if in := p.At(user); in.Target() == id && p.FunctionAt(user) == nil { // a name or a decoration
			p.removed[user] = true
		}
	}
}

// resolve follows substitutes to the last, and shortens the way for the next time.
func (p *Patch) resolve(id spirv.ID) spirv.ID {
	last := id
	for p.substitutes[last] != 0 {
		last = p.substitutes[last]
	}
	for id != last {
		id, p.substitutes[id] = p.substitutes[id], last
	}
	return last
}

// Replace puts one instruction in the place of another.
func (p *Patch) Replace(at spirv.Pos, with Code) { p.replaced[at] = with }

// Cut takes the words from start to end out of an instruction.
func (p *Patch) Cut(in spirv.Instruction, start, end int) {
	for word := start; word < end; word++ {
		p.cut[int(in.Pos)+word] = true
	}
	if in.Op().IsTerminator() {
		p.rewire(in.Pos)
	}
}

// current returns an instruction as Replace and Cut have left it.
func (p *Patch) current(in spirv.Instruction) spirv.Instruction {
	cut := p.cut[in.Pos:in.End()]
	switch with := p.replaced[in.Pos]; {
	case with != nil:
		in.Words = with
	case slices.Contains(cut, true):
		var left []uint32
		for i := 1; i < len(cut); i++ {
			if !cut[i] {
				left = append(left, in.Words[i])
			}
		}
		in.Words = Instruction(in.Op(), left...)
	}
	return in
}

func (p *Patch) isGone(id spirv.ID) bool { return p.removed[p.DefPos(id)] }

// Bytes returns the patched module. It ends the patch's use.
func (p *Patch) Bytes() []byte {
	for i := range p.Functions {
		if f := &p.Functions[i]; p.rewired[f.Index] && !p.removed[f.Start] {
			p.mendFlow(f)
		}
	}
	globals, rest := p.write(p.Preamble()), p.write(spirv.Span{Start: p.Preamble().End, End: p.All().End})
	p.m.Globals = slices.Concat(globals, p.declared, rest)
	return p.m.encode()
}

func (p *Patch) write(span spirv.Span) Code {
	dst := make(Code, 0, span.End-span.Start)
	for in := range p.Instructions(span) {
		dst = append(dst, p.inserted[in.Pos]...)
		if p.removed[in.Pos] {
			continue
		}
		if p.cutLists(in) {
			dst = p.m.appendRenamed(dst, p.current(in), p.valueFor)
		}
	}
	return dst
}

// cutLists takes what is gone out of an interface or the targets of a group, and
// reports whether the instruction still says anything.
func (p *Patch) cutLists(in spirv.Instruction) bool {
	switch in.Op() {
	case grammar.OpEntryPoint:
		for _, use := range p.m.uses(in) {
			if p.isGone(use.ID) {
				p.cut[int(in.Pos)+int(use.Word)] = true
			}
		}
	case grammar.OpGroupDecorate, grammar.OpGroupMemberDecorate:
		left := false
		for target := range in.GroupTargets() {
			switch {
			case !p.isGone(target.ID):
				left = true
			case target.Member == spirv.Whole:
				p.Cut(in, target.Word, target.Word+1)
			default:
				p.Cut(in, target.Word, target.Word+2)
			}
		}
		return left
	}
	return true
}

// valueFor returns what a user of an id gets.
func (p *Patch) valueFor(id spirv.ID) spirv.ID {
	id = p.resolve(id)
	if typ := p.Def(id).Type(); p.isGone(id) && typ != 0 {
		return p.Zero(typ)
	}
	return id
}
