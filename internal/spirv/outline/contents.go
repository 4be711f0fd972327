package outline

import (
	"cmp"
	"slices"

	"github.com/binspect/binspect/internal/spirv"
	"github.com/binspect/binspect/internal/spirv/grammar"
)

// contents says which instructions make up each item.
type contents struct {
	m     *spirv.Module
	debug bool

	parts   []part // by item; the first stands for the header
	lines   []line
	ids     []idFacts // by slot
	remarks []remark
	uses    []spirv.Use // scratch
	// entries holds the entry point of each function that has any. Of several,
	// it is the one whose name sorts first, and that one has the execution modes.
	entries map[spirv.ID]*spirv.EntryPoint
}

// part is the instructions of an item, less what is said about them elsewhere.
type part struct {
	spirv.Span
	head      spirv.Pos // the instruction that says what it is
	id        spirv.ID
	firstLine int32
}

type line struct {
	pos spirv.Pos
	// target is the word of an OpGroupDecorate or OpGroupMemberDecorate that
	// the line stands for, since each of its targets has a line of its own.
	target uint16
}

type idFacts struct {
	place
	lastRemark int32 // counting from 1
	// debugged says that a debug instruction which was left out uses it.
	debugged bool
}

// place is where an id is defined. No id is defined in item 0.
type place struct{ item, line int32 }

// remark is a line about an id that is defined elsewhere.
type remark struct {
	line
	previous int32 // about the same id, counting from 1
}

// afterSubject is the word at which a remark of any opcode has named its id or
// group, and goes on to what it says.
const afterSubject = 2

func contentsOf(m *spirv.Module, debug bool) *contents {
	c := &contents{
		m: m, debug: debug, parts: make([]part, 1), ids: make([]idFacts, m.SlotCount()),
		entries: map[spirv.ID]*spirv.EntryPoint{},
	}
	for i := range m.EntryPoints {
		e := &m.EntryPoints[i]
		first := c.entries[e.Function]
		if first == nil || cmp.Or(cmp.Compare(e.Name, first.Name), cmp.Compare(e.Model, first.Model)) < 0 {
			c.entries[e.Function] = e
		}
	}
	c.divide()
	c.lines = make([]line, 0, len(m.Words)/4)
	for item := range c.parts {
		c.list(item)
	}
	return c
}

func (c *contents) facts(id spirv.ID) *idFacts {
	if slot := c.m.Slot(id); slot >= 0 {
		return &c.ids[slot]
	}
	return nil
}

func (c *contents) placeOf(id spirv.ID) place {
	if facts := c.facts(id); facts != nil {
		return facts.place
	}
	return place{}
}

func (c *contents) linesOf(item int) []line {
	if item+1 == len(c.parts) {
		return c.lines[c.parts[item].firstLine:]
	}
	return c.lines[c.parts[item].firstLine:c.parts[item+1].firstLine]
}

// divide cuts the module into parts, and files the remarks.
func (c *contents) divide() {
	declared := map[string]bool{}
	inGraph := false
	for pos := c.m.All().Start; pos < c.m.All().End; {
		in := c.m.At(pos)
		last := &c.parts[len(c.parts)-1]
		next := part{Span: spirv.Span{Start: pos, End: in.End()}, head: pos, id: in.Result()}
		switch op := in.Op(); {
		case op == grammar.OpFunction:
			next.End, inGraph = c.m.FunctionAt(pos).End, false
			if last.End == pos && c.m.At(last.head).Op() == grammar.OpLine { // the function's own line
				next.Start, c.parts = last.Start, c.parts[:len(c.parts)-1]
			}
			c.parts = append(c.parts, next)
		case inGraph || last.End == pos && spirv.IsContinuation(op):
			last.End, inGraph = next.End, inGraph && op != grammar.OpGraphEndARM
		case c.leaveOut(in), c.fileRemark(in):
		case op == grammar.OpCapability || op == grammar.OpExtension:
			if key := op.String() + declaredName(in); !declared[key] { // saying it twice says no more
				declared[key], c.parts = true, append(c.parts, next)
			}
		default:
			c.parts, inGraph = append(c.parts, next), op == grammar.OpGraphARM
		}
		pos = next.End
	}
}

// leaveOut reports whether an instruction is unwanted debug information, and if
// so marks what it uses. Strings stay, since DebugPrintf prints them.
func (c *contents) leaveOut(in spirv.Instruction) bool {
	switch {
	case c.debug || in.Op() == grammar.OpString:
		return false
	case in.Op() == grammar.OpExtInstImport:
		return c.m.ExtSet(in.Result()).IsDebugInfo()
	case !c.m.IsDebug(in):
		return false
	}
	if in.Op().HasType() {
		c.uses, _ = c.m.AppendUses(c.uses[:0], in)
		for _, use := range c.uses {
			if facts := c.facts(use.ID); facts != nil {
				facts.debugged = true
			}
		}
	}
	return true
}

// fileRemark reports whether an instruction belongs with what it is about.
func (c *contents) fileRemark(in spirv.Instruction) bool {
	switch op := in.Op(); op {
	case grammar.OpExecutionMode, grammar.OpExecutionModeId:
		return c.entries[in.EntryPoint()] != nil
	case grammar.OpGroupDecorate, grammar.OpGroupMemberDecorate:
		// Unlike GroupTargets, the uses include a last target that lacks its member.
		c.uses, _ = c.m.AppendUses(c.uses[:0], in)
		filed := true
		for _, use := range c.uses {
			if use.Word >= afterSubject {
				filed = c.remarkOn(use.ID, line{in.Pos, uint16(use.Word)}) && filed
			}
		}
		return filed
	case grammar.OpTypeForwardPointer:
		return c.remarkOn(in.PointerType(), line{pos: in.Pos})
	default:
		section := spirv.SectionOf(op)
		isRemark := section == spirv.SectionNames || section == spirv.SectionAnnotations && !op.HasResult()
		return isRemark && c.remarkOn(in.Target(), line{pos: in.Pos})
	}
}

func (c *contents) remarkOn(id spirv.ID, about line) bool {
	facts := c.facts(id)
	if facts != nil {
		c.remarks = append(c.remarks, remark{about, facts.lastRemark})
		facts.lastRemark = int32(len(c.remarks))
	}
	return facts != nil
}

// list appends the lines of an item.
func (c *contents) list(item int) {
	p := &c.parts[item]
	p.firstLine = int32(len(c.lines))
	for in := range c.m.Instructions(p.Span) {
		if c.leaveOut(in) {
			continue
		}
		c.lines = append(c.lines, line{pos: in.Pos})
		from := len(c.lines)
		if facts := c.facts(in.Result()); facts != nil && facts.item == 0 {
			facts.place = place{int32(item), int32(from-1) - p.firstLine}
			for r := facts.lastRemark; r != 0; r = c.remarks[r-1].previous {
				c.lines = append(c.lines, c.remarks[r-1].line)
			}
		} else if spirv.SectionOf(in.Op()) == spirv.SectionEntryPoints {
			c.listModes(in)
		}
		if len(c.lines) > from+1 {
			slices.SortFunc(c.lines[from:], c.compareRemarks)
		}
	}
}

// listModes appends the execution modes of an entry point, if it is the one that has them.
func (c *contents) listModes(entry spirv.Instruction) {
	function := entry.Unconditional().EntryPoint()
	if c.entries[function].Pos == entry.Pos {
		for _, mode := range c.m.Modes(function) {
			c.lines = append(c.lines, line{pos: mode.Pos})
		}
	}
}

// compareRemarks sorts by what is said, since the order of saying means nothing.
func (c *contents) compareRemarks(a, b line) int {
	x, y := c.m.At(a.pos), c.m.At(b.pos)
	if x.Op() != y.Op() || a.target != 0 {
		return cmp.Or(cmp.Compare(x.Op(), y.Op()), cmp.Compare(a.pos, b.pos), cmp.Compare(a.target, b.target))
	}
	return slices.Compare(x.From(afterSubject), y.From(afterSubject))
}
