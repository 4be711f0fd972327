package outline

import (
	"cmp"
	"slices"

	"github.com/binspect/binspect/internal/spirv"
	"github.com/binspect/binspect/internal/spirv/grammar"
)

// layout says which instructions make up each item.
type layout struct {
	m     *spirv.Module
	debug bool

	parts    []part // by item; the first stands for the header
	lines    []line
	ids      []idFacts // by slot
	remarks  []remark
	operands []spirv.Operand // scratch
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

func layOut(m *spirv.Module, debug bool) *layout {
	l := &layout{m: m, debug: debug, parts: make([]part, 1), ids: make([]idFacts, m.SlotCount()), entries: map[spirv.ID]*spirv.EntryPoint{}}
	for i := range m.EntryPoints {
		e := &m.EntryPoints[i]
		if first := l.entries[e.Function]; first == nil || cmp.Or(cmp.Compare(e.Name, first.Name), cmp.Compare(e.Model, first.Model)) < 0 {
			l.entries[e.Function] = e
		}
	}
	l.divide()
	l.lines = make([]line, 0, len(m.Words)/4)
	for item := range l.parts {
		l.list(item)
	}
	return l
}

func (l *layout) facts(id spirv.ID) *idFacts {
	if slot := l.m.Slot(id); slot >= 0 {
		return &l.ids[slot]
	}
	return nil
}

func (l *layout) placeOf(id spirv.ID) place {
	if facts := l.facts(id); facts != nil {
		return facts.place
	}
	return place{}
}

func (l *layout) linesOf(item int) []line {
	if item+1 == len(l.parts) {
		return l.lines[l.parts[item].firstLine:]
	}
	return l.lines[l.parts[item].firstLine:l.parts[item+1].firstLine]
}

// divide cuts the module into parts, and files the remarks.
func (l *layout) divide() {
	declared := map[string]bool{}
	inGraph := false
	for pos := l.m.All().Start; pos < l.m.All().End; {
		in := l.m.At(pos)
		last, next := &l.parts[len(l.parts)-1], part{Span: spirv.Span{Start: pos, End: in.End()}, head: pos, id: in.Result()}
		switch op := in.Op(); {
		case op == grammar.OpFunction:
			next.End, inGraph = l.m.FunctionAt(pos).End, false
			if last.End == pos && l.m.At(last.head).Op() == grammar.OpLine { // the function's own line
				next.Start, l.parts = last.Start, l.parts[:len(l.parts)-1]
			}
			l.parts = append(l.parts, next)
		case inGraph || last.End == pos && isContinuation(op):
			last.End, inGraph = next.End, inGraph && op != grammar.OpGraphEndARM
		case l.leaveOut(in), l.fileRemark(in):
		case op == grammar.OpCapability || op == grammar.OpExtension:
			if key := op.String() + declaredName(in); !declared[key] { // saying it twice says no more
				declared[key], l.parts = true, append(l.parts, next)
			}
		default:
			l.parts, inGraph = append(l.parts, next), op == grammar.OpGraphARM
		}
		pos = next.End
	}
}

func isContinuation(op grammar.Op) bool {
	switch op {
	case grammar.OpSourceContinued, grammar.OpTypeStructContinuedINTEL,
		grammar.OpConstantCompositeContinuedINTEL, grammar.OpSpecConstantCompositeContinuedINTEL:
		return true
	}
	return false
}

// leaveOut reports whether an instruction is unwanted debug information, and if
// so marks what it uses. Strings stay, since DebugPrintf prints them.
func (l *layout) leaveOut(in spirv.Instruction) bool {
	switch {
	case l.debug || in.Op() == grammar.OpString:
		return false
	case in.Op() == grammar.OpExtInstImport:
		return l.m.ExtSet(in.Result()).IsDebugInfo()
	case !l.m.IsDebug(in):
		return false
	}
	if in.Op().HasType() {
		l.operands, _ = l.m.AppendOperands(l.operands[:0], in)
		for _, o := range l.operands {
			if facts := l.facts(in.ID(int(o.Start))); facts != nil && o.Kind.IsID() {
				facts.debugged = true
			}
		}
	}
	return true
}

// fileRemark reports whether an instruction belongs with what it is about.
func (l *layout) fileRemark(in spirv.Instruction) bool {
	switch op := in.Op(); op {
	case grammar.OpExecutionMode, grammar.OpExecutionModeId:
		return l.entries[in.ID(1)] != nil
	case grammar.OpGroupDecorate, grammar.OpGroupMemberDecorate:
		step, filed := 1, true
		if op == grammar.OpGroupMemberDecorate {
			step = 2
		}
		for i := 2; i < len(in.Words); i += step {
			filed = l.remarkOn(in.ID(i), line{in.Pos, uint16(i)}) && filed
		}
		return filed
	case grammar.OpName, grammar.OpMemberName, grammar.OpTypeForwardPointer:
	default:
		if op.Class() != grammar.ClassAnnotation || op.HasResult() {
			return false
		}
	}
	return l.remarkOn(in.ID(1), line{pos: in.Pos})
}

func (l *layout) remarkOn(id spirv.ID, about line) bool {
	facts := l.facts(id)
	if facts != nil {
		l.remarks = append(l.remarks, remark{about, facts.lastRemark})
		facts.lastRemark = int32(len(l.remarks))
	}
	return facts != nil
}

// list appends the lines of an item.
func (l *layout) list(item int) {
	p := &l.parts[item]
	p.firstLine = int32(len(l.lines))
	for in := range l.m.Instructions(p.Span) {
		if l.leaveOut(in) {
			continue
		}
		l.lines = append(l.lines, line{pos: in.Pos})
		from := len(l.lines)
		if facts := l.facts(in.Result()); facts != nil && facts.item == 0 {
			facts.place = place{int32(item), int32(from-1) - p.firstLine}
			for r := facts.lastRemark; r != 0; r = l.remarks[r-1].previous {
				l.lines = append(l.lines, l.remarks[r-1].line)
			}
		} else if in.Op() == grammar.OpEntryPoint && l.entries[in.ID(2)].Pos == in.Pos {
			for _, mode := range l.m.Modes(in.ID(2)) {
				l.lines = append(l.lines, line{pos: mode.Pos})
			}
		}
		if len(l.lines) > from+1 {
			slices.SortFunc(l.lines[from:], l.compareRemarks)
		}
	}
}

// compareRemarks sorts by what is said, since the order of saying means nothing.
func (l *layout) compareRemarks(a, b line) int {
	x, y := l.m.At(a.pos), l.m.At(b.pos)
	if x.Op() != y.Op() || a.target != 0 {
		return cmp.Or(cmp.Compare(x.Op(), y.Op()), cmp.Compare(a.pos, b.pos), cmp.Compare(a.target, b.target))
	}
	return slices.Compare(x.From(2), y.From(2))
}
