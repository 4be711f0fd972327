package edit

import (
	"fmt"
	"slices"

	"github.com/binspect/binspect/internal/spirv"
	"github.com/binspect/binspect/internal/spirv/flow"
	"github.com/binspect/binspect/internal/spirv/grammar"
)

// SplitEdge puts a new block on the edge between two blocks. Every label of the
// branch or switch that names the target then names the new block.
//
// In a shader some edges are legal only because of where they lead. For those
// the merge instructions are adjusted, where that can keep the structure valid.
func (m *Module) SplitEdge(from, to spirv.ID) (Change, error) {
	f, source, err := m.functionOfBlocks(from, to)
	if err != nil {
		return Change{}, err
	}
	s := splitter{
		CFG: flow.NewCFG(m.decoded, source), f: f,
		from: m.decoded.Block(source, from), to: m.decoded.Block(source, to),
	}
	if !slices.Contains(s.Successors.Of(s.from), s.to) {
		return Change{}, s.noEdge()
	}

	s.added = m.NewID()
	s.redirect()
	summary := fmt.Sprintf("put %v between %v and %v in %s", s.added, from, to, describe(source))
	if m.decoded.IsShader() {
		summary += s.restructure()
	}
	f.FindBlock(to).replaceParents(Renaming{from: s.added}.Of)
	f.InsertBlockAfter(&Block{Label: s.added, Body: Instruction(grammar.OpBranch, to)}, f.FindBlock(from))
	return Change{Summary: summary, Added: []spirv.ID{s.added}}, m.Commit()
}

// splitter sees the graph as it was before the split.
type splitter struct {
	*flow.CFG
	f        *Function
	from, to flow.Block
	added    spirv.ID
}

func (s *splitter) terminator() spirv.Instruction {
	return s.Module.At(s.Function.Blocks[s.from].Terminator)
}

func (s *splitter) noEdge() error {
	successors := s.Successors.Of(s.from)
	if len(successors) == 0 {
		return fmt.Errorf("%v has no edges: it ends in %v", s.Label(s.from), s.terminator().Op())
	}
	labels := few(successors, func(b flow.Block) string { return s.Label(b).String() })
	return fmt.Errorf("there is no edge from %v to %v; it goes to %s", s.Label(s.from), s.Label(s.to), labels)
}

// writable returns a block's words from the instruction at p on, to be changed in place.
func (s *splitter) writable(b flow.Block, p spirv.Pos) Code {
	block := s.f.Blocks[b]
	block.Body = slices.Clone(block.Body)
	return block.Body[p-s.Function.Blocks[b].Start-labelWords:]
}

func (s *splitter) redirect() {
	words := s.writable(s.from, s.terminator().Pos)
	for _, t := range s.Module.AppendTargets(nil, s.terminator()) {
		if t.Label == s.Label(s.to) {
			words[t.Word] = uint32(s.added)
		}
	}
}

// restructure adjusts merge instructions to the new block, and says how.
func (s *splitter) restructure() string {
	other := s.otherWay()
	if loop := s.Header(s.to); loop.Kind == flow.Loop && s.IsBackEdge(s.from, s.to) {
		// A continue construct can be left only from its last block, which the new
		// one now is. If the old one leaves it too, it has to join the loop's body.
		if other == spirv.NoBlock && loop.Continue != s.to {
			return ""
		}
		return s.takeRole(s.to, loop.Continue)
	}

	// A conditional branch needs no OpSelectionMerge only while one way is an exit.
	header, own := s.headerNaming(s.to), s.Header(s.from).Kind
	if other == spirv.NoBlock || header == spirv.NoBlock || own == flow.If {
		return ""
	}
	switch loopsBack := s.IsBackEdge(s.from, other); {
	case !loopsBack && s.headerNaming(other) != spirv.NoBlock:
	case len(s.Predecessors.Of(s.to)) == 1:
		return s.takeRole(header, s.to)
	case !loopsBack && own == flow.NotHeader:
		return s.addSelection(s.Label(other))
	}
	return ""
}

// otherWay returns where else the edge's conditional branch leads, if anywhere.
func (s *splitter) otherWay() flow.Block {
	if s.terminator().Op() == grammar.OpBranchConditional {
		for _, b := range s.Successors.Of(s.from) {
			if b != s.to {
				return b
			}
		}
	}
	return spirv.NoBlock
}

// headerNaming returns the header that has b as its merge block or else as its
// continue target, if any does.
func (s *splitter) headerNaming(b flow.Block) flow.Block {
	found := spirv.NoBlock
	for header := range flow.Block(s.Len()) {
		switch h := s.Header(header); b {
		case h.Merge:
			return header
		case h.Continue:
			found = header
		}
	}
	return found
}

// takeRole has a header's merge instruction name the new block in place of old.
func (s *splitter) takeRole(header, old flow.Block) string {
	merge := s.Module.At(s.Function.Blocks[header].Merge)
	label, role := merge.ContinueTarget(), "continue target"
	if s.Header(header).Merge == old {
		label, role = merge.MergeBlock(), "merge block"
	}
	for _, use := range s.f.module.uses(merge) {
		if use.ID == label {
			s.writable(header, merge.Pos)[use.Word] = uint32(s.added)
			break
		}
	}
	return fmt.Sprintf(", as the new %s of %v", role, s.Label(header))
}

// addSelection turns a conditional exit into an "if" around the new block.
func (s *splitter) addSelection(merge spirv.ID) string {
	b := s.f.Blocks[s.from]
	at := len(b.Body) - len(s.terminator().Words)
	selection := Instruction(grammar.OpSelectionMerge, merge).with(uint32(grammar.SelectionControlNone))
	b.Body = slices.Concat(b.Body[:at], selection, b.Body[at:])
	return fmt.Sprintf(", and made %v a selection header with the merge block %v", b.Label, merge)
}
