package edit

import (
	"github.com/binspect/binspect/internal/spirv"
	"github.com/binspect/binspect/internal/spirv/grammar"
)

// spread adds to gone what cannot stay without it: the declarations and remarks
// that mention an id in it, and so on in turn. Debug information outside the
// functions can stay, since it has a way to say "none".
func (m *Module) spread(gone idSet) {
	var work []spirv.ID
	users := map[spirv.ID][]spirv.ID{}
	depend := func(user spirv.ID, in spirv.Instruction) {
		for _, use := range m.uses(in) {
			if !gone.has(use.ID) {
				users[use.ID] = append(users[use.ID], user)
			} else if gone.add(user) {
				work = append(work, user)
			}
		}
	}
	for owner, in := range m.owned {
		if owner != 0 && in.Op() != grammar.OpFunction && !m.decoded.IsDebug(in) {
			depend(owner, in)
		}
	}
	for _, f := range m.Functions {
		if gone.has(f.ID) {
			continue
		}
		for in := range f.Instructions(WithoutLines) {
			if m.isRemark(in) {
				depend(in.Result(), in)
			}
		}
	}
	for ; len(work) > 0; work = work[1:] {
		for _, user := range users[work[0]] {
			if gone.add(user) {
				work = append(work, user)
			}
		}
	}
}

// sweep removes the functions, declarations and remarks that define the ids in
// gone, and all that is said about those ids. It expects gone to have spread.
func (m *Module) sweep(gone idSet) {
	m.RemoveFunctions(func(f *Function) bool { return gone.has(f.ID) })
	s := sweeper{Module: m, gone: gone, none: map[spirv.ID]spirv.ID{}}
	for _, c := range m.outside() {
		s.idleLine = 0
		c.rewrite(s.instruction)
	}
	for _, f := range m.Functions {
		s.local(&f.Parameters)
		for _, b := range f.Blocks {
			s.local(&b.Lines)
			s.local(&b.Body)
		}
		s.local(&f.Tail)
	}
}

type sweeper struct {
	*Module
	gone idSet
	none map[spirv.ID]spirv.ID // the DebugInfoNone of each debug-info import

	dropped  bool // the previous instruction was
	inGraph  bool
	idleLine int // the length of the last instruction kept, if that sets a line
}

// local spares the copy where there is nothing to remove, as is usual.
func (s *sweeper) local(c *Code) {
	isGone := func(in spirv.Instruction) bool { return s.gone.has(in.Result()) }
	for in := range c.All() {
		if isGone(in) {
			c.remove(isGone)
			return
		}
	}
}

// instruction appends what remains of an instruction that is in no function.
func (s *sweeper) instruction(dst Code, in spirv.Instruction) Code {
	op := in.Op()
	if op.IsLine() && !s.inGraph {
		return s.line(dst, in)
	}
	start := len(dst)
	switch {
	case s.inGraph || spirv.IsContinuation(op):
		if !s.dropped {
			dst = append(dst, in.Words...)
		}
	case s.gone.has(in.Result()):
	case !s.mentions(in, s.gone.has):
		dst = append(dst, in.Words...)
	case op == grammar.OpGroupDecorate || op == grammar.OpGroupMemberDecorate:
		dst = s.groupTargets(dst, in)
	case s.isRemark(in):
		dst = s.debugInfo(dst, in)
	}
	s.inGraph = op == grammar.OpGraphARM || s.inGraph && op != grammar.OpGraphEndARM
	s.dropped = len(dst) == start
	if !s.dropped {
		s.idleLine = 0
	}
	return dst
}

// line appends a line instruction, in place of the last one if all that it was
// about has been dropped.
func (s *sweeper) line(dst Code, in spirv.Instruction) Code {
	if s.dropped {
		dst = dst[:len(dst)-s.idleLine]
	}
	line := Code(in.Words)
	if s.gone.has(in.File()) {
		line = Instruction[uint32](grammar.OpNoLine) // or the line before would run on
	}
	s.dropped, s.idleLine = false, len(line)
	return append(dst, line...)
}

// groupTargets applies a decoration group to the targets that are left.
func (s *sweeper) groupTargets(dst Code, in spirv.Instruction) Code {
	var left []uint32
	for target := range in.GroupTargets() {
		if s.gone.has(target.ID) {
			continue
		}
		left = append(left, uint32(target.ID))
		if target.Member != spirv.Whole {
			left = append(left, uint32(target.Member))
		}
	}
	if len(left) == 0 || s.gone.has(in.DecorationGroup()) {
		return dst
	}
	return append(dst, Instruction(in.Op(), in.DecorationGroup()).with(left...)...)
}

// debugInfo appends an instruction with DebugInfoNone for each id that is gone,
// which is how the debug-info sets mark what was optimized out.
func (s *sweeper) debugInfo(dst Code, in spirv.Instruction) Code {
	set := in.Set()
	if s.none[set] == 0 {
		s.none[set] = s.NewID()
		dst = append(dst, Instruction(grammar.OpExtInst, in.Type(), s.none[set], set, grammar.DebugInfoNone)...)
	}
	return s.appendRenamed(dst, in, func(id spirv.ID) spirv.ID {
		if s.gone.has(id) {
			return s.none[set]
		}
		return id
	})
}
