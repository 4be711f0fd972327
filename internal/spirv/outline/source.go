package outline

import (
	"cmp"

	"github.com/binspect/binspect/internal/diff"
	"github.com/binspect/binspect/internal/graph"
	"github.com/binspect/binspect/internal/render/doc"
	"github.com/binspect/binspect/internal/spirv"
	"github.com/binspect/binspect/internal/spirv/asm"
	"github.com/binspect/binspect/internal/spirv/flow"
	"github.com/binspect/binspect/internal/spirv/grammar"
)

// source implements diff.Source.
type source struct {
	m       *spirv.Module
	parts   []part
	printer func() *asm.Printer
	roles   func() map[spirv.ID]string
}

func (s *source) Totals() diff.Figures { return Totals(s.m) }

func (s *source) Describe(item int) diff.Side {
	if item == 0 {
		return diff.Side{Name: "SPIR-V"}
	}
	in := s.m.At(s.parts[item].head)
	side := diff.Side{Name: declaredName(in), ID: doc.NonZero(uint32(in.Result())), Offset: in.Offset()}
	switch f := s.m.FunctionAt(in.Pos); {
	case f != nil:
		side.Name, side.Figures = cmp.Or(f.Name, f.ID.String()), figuresOf(s.m, f)
	case side.Name != "":
	case in.Result() == 0:
		side.Name = in.Op().String()
	default:
		var t doc.Text
		s.printer().ID(&t, in.Result())
		side.Name, side.Role = cmp.Or(s.m.Name(in.Result()), string(t.Buf)), s.roles()[in.Result()]
		side.Borrowed = in.Op() == grammar.OpTypeStruct
	}
	return side
}

func (s *source) Spell(t *doc.Text, item, _, offset int) {
	switch in := s.m.At(spirv.Pos(offset / 4)); {
	case item == 0:
		t.Plain(s.m.Version.String())
		if s.m.Schema != 0 {
			t.Ref(doc.Plain, ", schema ", s.m.Schema)
		}
	case in.Op() == grammar.OpGroupDecorate || in.Op() == grammar.OpGroupMemberDecorate:
		s.printer().ID(t.Plain(in.Op().String()).Plain(" "), in.DecorationGroup())
	default:
		s.printer().Instruction(t, in)
	}
}

// Tree lists the headers, each under the one whose construct holds it.
func (s *source) Tree(item int) []diff.Branch {
	f := s.m.FunctionAt(s.parts[item].head)
	cfg := flow.NewCFG(s.m, f)
	var rows []diff.Branch
	depths := make([]int, cfg.Len())
	for _, i := range graph.Preorder(cfg.Len(), func(i int32) int32 { return int32(cfg.Around(flow.Block(i))) }) {
		b := flow.Block(i)
		if outer := cfg.Around(b); outer != spirv.NoBlock {
			depths[b] = depths[outer] + 1
		}
		if kind := cfg.Opens(b); kind != flow.NotHeader {
			rows = append(rows, s.branch(&f.Blocks[b], kind, depths[b]))
		}
	}
	return rows
}

func (s *source) branch(header *spirv.Block, kind flow.HeaderKind, depth int) diff.Branch {
	var t doc.Text
	s.printer().ID(t.Plain(kind.String()).Plain(" "), header.Label)
	if line := s.m.SourceIn(header.Span); line.Known {
		t.Plain("  ").Plain(line.String())
	}
	return diff.Branch{Depth: depth, Kind: kind.String(), Text: string(t.Buf), Offset: header.Start.Offset()}
}
