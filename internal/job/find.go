package job

import (
	"maps"
	"slices"

	befsearch "github.com/binspect/binspect/internal/bef/search"
	"github.com/binspect/binspect/internal/find"
	"github.com/binspect/binspect/internal/render/doc"
	"github.com/binspect/binspect/internal/run"
	spirvsearch "github.com/binspect/binspect/internal/spirv/search"
)

// Find searches files of either format. As in grep, the answer is no only if none matches.
type Find struct {
	Query     *spirvsearch.Query
	Functions run.Selection
	Rows      *run.Rows[find.Match]
	OnlyPaths bool
}

// Run searches the inputs.
func (f *Find) Run(r *run.Runner, inputs []string) (run.Status, error) {
	terms := f.Query.Terms
	summary := &findSummary{
		Find: f, ranking: f.Rows.Ranking(r.Format), named: map[string]bool{},
		found: make([]bool, len(terms)), met: map[find.Thing]bool{},
	}
	for _, path := range inputs {
		summary.named[path] = true
	}
	search := func(s *run.Subject) (doc.Report, error) {
		t := find.NewTally(terms)
		if s.BEF != nil {
			befsearch.File(t, s.BEF, s.BEFFunctions())
		} else {
			f.Query.Module(t, s.SPIRV.Module, s.SPIRVFunctions(), s.Picked == nil)
		}
		return searched{t.Report(), t}, nil
	}
	return r.Inspect(inputs, run.Job{SPIRV: search, BEF: search, Functions: &f.Functions, Summary: summary})
}

// searched is a report, with what the summary needs to explain an empty one.
type searched struct {
	*find.Report
	tally *find.Tally
}

type findSummary struct {
	*Find
	ranking run.Summary
	named   map[string]bool // the paths that no directory search found

	searchedAny bool
	paths       []string            // of the files that match
	found       []bool              // by term: it matched in some file
	met         map[find.Thing]bool // for suggestions, while some term has not
}

func (f *findSummary) Take(r *run.Result) run.Share {
	result, ok := r.Report.(searched)
	if !ok {
		return run.Share{}
	}
	r.Report = result.Report
	matches := len(result.Matches) > 0
	listed := matches || f.named[r.File] || r.Err != nil
	share := run.Share{Add: func() {}, Fate: run.Absorbed}
	if listed && !f.OnlyPaths {
		share = f.ranking.Take(r)
	}
	return run.Share{Fate: share.Fate, Add: func() {
		share.Add()
		f.remember(result.tally)
		if matches {
			f.paths = append(f.paths, r.File)
		}
	}}
}

func (f *findSummary) remember(t *find.Tally) {
	f.searchedAny = true
	for i := range f.found {
		f.found[i] = f.found[i] || t.Found[i]
	}
	if slices.Contains(f.found, false) {
		for thing := range t.Met() {
			f.met[thing] = true
		}
	}
}

func (f *findSummary) Finish(s *run.Stream) {
	f.ranking.Finish(s)
	switch {
	case len(f.paths) == 0:
		s.AnswerNo()
		f.explain(s)
	case f.OnlyPaths:
		s.View(f.viewPaths)
	}
}

// viewPaths names a header once, however many of its arrays match.
func (f *findSummary) viewPaths(p doc.Page) {
	p.Listing(doc.Listing{Parts: 1, Verbatim: true, Write: func(t *doc.Text, _ int) {
		for _, path := range slices.Compact(f.paths) {
			t.Add(doc.Name, path).End()
		}
	}})
}

// explain says why nothing matched.
func (f *findSummary) explain(s *run.Stream) {
	if !f.searchedAny {
		return
	}
	if !slices.Contains(f.found, false) {
		s.Hint("each term matches in some file, but no file matches them all")
	}
	for i, term := range f.Query.Terms {
		if !f.found[i] {
			s.Hint("nothing matches " + term.String() + f.suggest(term))
		}
	}
}

// suggest offers nothing for a word of the grammar, which is rightly spelled and merely unused.
func (f *findSummary) suggest(term find.Term) string {
	things := slices.AppendSeq(spirvsearch.Extensions(), maps.Keys(f.met))
	if term.What == find.Opcode || term.What == find.Capability || slices.ContainsFunc(things, term.Matches) {
		return ""
	}
	return term.Suggest(slices.DeleteFunc(things, func(thing find.Thing) bool { return thing.What != term.What }))
}
