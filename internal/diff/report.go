package diff

import "github.com/binspect/binspect/internal/render/doc"

// Report is what changed from one file to another.
type Report struct {
	OldFile   string   `json:"old_file" doc:"The path of the old file; file is that of the new one."`
	OldTotals Figures  `json:"old_totals"`
	NewTotals Figures  `json:"new_totals"`
	Changes   []Change `json:"changes" doc:"The interface, then functions, then declarations; in each, the largest change first."`

	// NewFile and Module, the name of an array in a header, are for the heading.
	NewFile, Module string `json:"-"`
	// Brief leaves a pair without changes out of the view, as suits one of many.
	Brief bool `json:"-"`
}

// Kind says what became of an item.
type Kind string

// The kinds of change.
const (
	Added   Kind = "added"
	Removed Kind = "removed"
	Changed Kind = "changed"
	// Same is the kind of a line that is shown for context.
	Same Kind = "same"
)

// Change is an item that was added, removed or changed.
type Change struct {
	Kind    Kind            `json:"kind" doc:"added, removed or changed."`
	What    string          `json:"what" doc:"The kind of thing, as in function, entry point, capability, variable or attribute."`
	Name    string          `json:"name"`
	Role    string          `json:"role,omitzero" doc:"That of old, or else of new."`
	Place   string          `json:"place,omitzero" doc:"Where a BEF attribute changed, as in op_attrs of dense/BiasAdd (tf.BiasAdd)."`
	Old     doc.Maybe[Side] `json:"old"`
	New     doc.Maybe[Side] `json:"new"`
	Removed int             `json:"removed_line_count" doc:"How many instructions or kernels, or their decorations, only the old one has."`
	Added   int             `json:"added_line_count" doc:"How many only the new one has."`
	Detail  string          `json:"detail" doc:"The change in a few words, if it fits in a few."`
	Tree    []Line          `json:"tree" doc:"With --function, the difference between the construct trees."`
	Lines   []Line          `json:"lines" doc:"The lines that differ, if they are few; with --function all of them, in context."`

	tier Tier
}

// Side is an item as one of the files has it.
type Side struct {
	Name   string            `json:"name"`
	Role   string            `json:"role,omitzero" doc:"What an application knows it by, as in set 0, binding 2."`
	ID     doc.Maybe[uint32] `json:"id" doc:"Its SPIR-V id, or the index of a BEF function."`
	Offset int               `json:"offset"`
	Figures

	// Borrowed says that the role is that of another item, whose change it is if it changes.
	Borrowed bool `json:"-"`
	// Place is the Place of its change, unless Input.EditPlace knows a better one.
	Place string `json:"-"`
}

// Figures measures a file or a function. Each format has some of them.
type Figures struct {
	Functions    doc.Maybe[int] `json:"function_count,omitzero"`
	Blocks       doc.Maybe[int] `json:"block_count,omitzero"`
	Loops        doc.Maybe[int] `json:"loop_count,omitzero"`
	Instructions doc.Maybe[int] `json:"instruction_count,omitzero" doc:"In functions, and without debug instructions."`
	Kernels      doc.Maybe[int] `json:"kernel_count,omitzero"`
	Registers    doc.Maybe[int] `json:"register_count,omitzero"`
	Attributes   doc.Maybe[int] `json:"attribute_count,omitzero"`
	Size         doc.Maybe[int] `json:"size,omitzero" doc:"In bytes."`
}

// Line is a line of a difference.
type Line struct {
	Kind   Kind   `json:"kind" doc:"removed, added, or same for a line of context."`
	Text   string `json:"text" doc:"In the ids of the old file if it was removed, and otherwise of the new one."`
	Offset int    `json:"offset" doc:"In that file."`

	afterGap  bool // lines were skipped before it
	lookalike bool // it reads the same as the line that it replaces
}

// WholeFile returns the report of a file that only one of two directories has.
func WholeFile(kind Kind, name string, size int) *Report {
	change := Change{Kind: kind, What: "file", Name: name}
	side := doc.Some(Side{Name: name, Figures: Figures{Size: doc.Some(size)}})
	if kind == Added {
		change.New = side
	} else {
		change.Old = side
	}
	return &Report{OldTotals: change.Old.Value.Figures, NewTotals: change.New.Value.Figures, Changes: []Change{change}}
}
