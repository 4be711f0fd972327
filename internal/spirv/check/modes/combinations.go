package modes

import (
	"slices"

	"github.com/binspect/binspect/internal/finding"
	"github.com/binspect/binspect/internal/spirv"
	"github.com/binspect/binspect/internal/spirv/check/rule"
	"github.com/binspect/binspect/internal/spirv/grammar"
	"github.com/binspect/binspect/internal/spirv/stage"
)

func init() { Family.OnModule(combinations) }

var modeConflict = rule.Declare(rule.EntryPoints, finding.Rule{
	Name: "mode-conflict", Severity: finding.Error,
	Summary: "An execution mode is repeated, or contradicts another mode or a decoration.",
	Explanation: `Each mode is stated once, or once for each width of float, and of alternatives such as the
depth bounds only one. FPFastMathDefault replaces the older controls: ContractionOff,
SignedZeroInfNanPreserve, NoContraction and the flag Fast.`,
})

// shader is an entry point with the first statement of each of its modes.
type shader struct {
	*spirv.EntryPoint
	modes map[grammar.ExecutionMode]spirv.ExecutionMode
	// doubtful says that a mode is unknown or misapplied, and may have been meant
	// as one that is missing.
	doubtful bool
}

func (s *shader) has(mode grammar.ExecutionMode) bool { return s.modes[mode].Pos != 0 }

func combinations(c *rule.Context) {
	type use struct {
		function spirv.ID
		model    stage.Models
	}
	seen, entries := map[use]bool{}, map[spirv.ID]bool{}
	for _, entry := range c.EntryPoints {
		entries[entry.Function] = true
	}
	strayed, sizedByID := strays(c, entries)
	builtIn := hasSizeBuiltIn(c)
	for i := range c.EntryPoints {
		entry := &c.EntryPoints[i]
		key := use{entry.Function, stage.ModelsOf(entry.Model)}
		if seen[key] || key.model == 0 || c.Function(entry.Function) == nil {
			continue
		}
		seen[key] = true
		s := gather(c, entry)
		// A conditional entry point may share its function, and so cannot have all its modes.
		s.doubtful = s.doubtful || strayed || c.At(entry.Pos).Op() != grammar.OpEntryPoint
		for _, choice := range choices {
			if choice.models == nil || c.IsShader() && slices.Contains(choice.models, entry.Model) {
				choose(c, s, choice)
			}
		}
		if !builtIn { // which overrides the modes
			workgroupSize(c, s, sizedByID)
		}
	}
}

// strays reports the modes of what is no entry point. It also says whether
// there are any, and whether any mode at all is LocalSizeId.
func strays(c *rule.Context, entries map[spirv.ID]bool) (found, sizedByID bool) {
	// If an entry point is lost or names the wrong id, that is the cause.
	explained := len(entries) == 0 && !c.Has(grammar.CapabilityLinkage)
	for function := range entries {
		explained = explained || c.Function(function) == nil
	}
	for in := range c.Instructions(c.Preamble()) {
		if in.Op() != grammar.OpExecutionMode && in.Op() != grammar.OpExecutionModeId {
			continue
		}
		sizedByID = sizedByID || in.Mode() == grammar.ExecutionModeLocalSizeId
		function := in.EntryPoint()
		if entries[function] {
			continue
		}
		found = true
		if !explained && c.DefPos(function) != 0 && c.Whole() {
			c.Report(modeNotAllowed, in.Pos, function).OncePer(uint32(c.DefPos(function))).
				Say("the mode %v is given to %v, which is not an entry point", in.Mode(), c.ValueName(function))
		}
	}
	return found, sizedByID
}

// gather judges the modes of an entry point one by one.
func gather(c *rule.Context, entry *spirv.EntryPoint) *shader {
	type statement struct {
		mode  grammar.ExecutionMode
		float uint32
	}
	s := &shader{EntryPoint: entry, modes: map[grammar.ExecutionMode]spirv.ExecutionMode{}}
	stated := map[statement]spirv.Pos{}
	for _, mode := range c.Modes(entry.Function) {
		key := statement{mode: mode.Mode}
		if len(mode.Operands) > 0 && slices.Contains(perFloatType, mode.Mode) {
			key.float = mode.Operands[0]
		}
		switch {
		case grammar.KindExecutionMode.Enumerant(uint32(mode.Mode)) == nil:
			s.doubtful = true
		case stated[key] != 0:
			s.doubtful = true
			c.Report(modeConflict, mode.Pos, entry.Function).OncePer(uint32(mode.Pos)).
				Say("%v has the mode %v twice", rule.EntryName(entry), mode.Mode).
				Note("the first is at %#x", stated[key].Offset())
		case !atHome(c, entry, mode):
			s.doubtful = true
		default:
			stated[key] = mode.Pos
			if !s.has(mode.Mode) {
				s.modes[mode.Mode] = mode
			}
		}
	}
	return s
}

// atHome reports whether an entry point's stage can have a mode.
func atHome(c *rule.Context, entry *spirv.EntryPoint, mode spirv.ExecutionMode) bool {
	for _, home := range homes {
		if slices.Contains(home.modes, mode.Mode) && !slices.Contains(home.models, entry.Model) {
			c.Report(modeNotAllowed, mode.Pos, entry.Function).OncePer(uint32(entry.Pos)).
				Say("%v cannot have the mode %v", rule.EntryName(entry), mode.Mode).
				Note("that is for %v", rule.Either(home.models))
			return false
		}
	}
	return true
}

func choose(c *rule.Context, s *shader, choice choice) {
	var chosen spirv.ExecutionMode
	for _, mode := range choice.modes {
		if !s.has(mode) {
			continue
		}
		if chosen.Pos != 0 {
			c.Report(modeConflict, max(chosen.Pos, s.modes[mode].Pos), s.Function).
				Say("%v has both %v and %v", rule.EntryName(s.EntryPoint), chosen.Mode, mode).
				Note("it can have only one %s", choice.subject)
			return
		}
		chosen = s.modes[mode]
	}
	if chosen.Pos == 0 && choice.required && !s.doubtful && c.Whole() {
		s.doubtful = true
		c.Report(rule.ExecutionMode, s.Pos, s.Function).
			Say("%v states no %s", rule.EntryName(s.EntryPoint), choice.subject).
			Note("give it the execution mode %v", rule.Either(choice.modes))
	}
}
