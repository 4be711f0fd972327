// Package growth reduces the difference between two files to one row of figures,
// and ranks, judges and adds up such rows. Each format's outline measures its files.
package growth

import (
	"math"

	"github.com/binspect/binspect/internal/diff"
	"github.com/binspect/binspect/internal/render/doc"
)

// Report is the report of diff --summary for one pair of files.
type Report struct {
	diff.Report
	Summary Row `json:"summary" doc:"With --summary. A figure that the format lacks is left out."`
}

// A Row says how a file grew.
type Row struct {
	Name string    `json:"name" doc:"The path below the two directories."`
	Kind diff.Kind `json:"kind" doc:"added, removed, changed, or same if changes is empty."`

	Size         Figure `json:"size" doc:"In bytes. It is the only figure of a file that was added or removed."`
	Instructions Figure `json:"instruction_count,omitzero"`
	Blocks       Figure `json:"block_count,omitzero"`
	Loops        Figure `json:"loop_count,omitzero"`
	MaxLive      Figure `json:"max_live,omitzero" doc:"The highest of any function, in 32-bit components."`
	Kernels      Figure `json:"kernel_count,omitzero"`
	Registers    Figure `json:"register_count,omitzero"`

	InterfaceChanged doc.Maybe[bool] `json:"interface_changed" doc:"Null if it was not compared."`
	InterfaceChanges []PartChange    `json:"interface_changes"`
}

// A Figure is one measure of both files.
type Figure struct {
	Old    doc.Maybe[int] `json:"old"`
	New    doc.Maybe[int] `json:"new"`
	Growth doc.Maybe[int] `json:"growth" doc:"new less old; null if either is."`
}

func figureOf(older, newer doc.Maybe[int]) Figure {
	f := Figure{Old: older, New: newer}
	if older.Present && newer.Present {
		f.Growth = doc.Some(newer.Value - older.Value)
	}
	return f
}

// percent is infinite for growth from nothing.
func (f Figure) percent() float64 {
	switch {
	case f.Growth.Value == 0:
		return 0
	case f.Old.Value == 0:
		return math.Inf(1)
	}
	return 100 * float64(f.Growth.Value) / float64(f.Old.Value)
}

// A Side is what a summary needs of a file, besides the totals of its difference.
type Side struct {
	MaxLive, Registers doc.Maybe[int]
	Interface          doc.Maybe[Interface] // absent if it is past a limit
}

// NewRow sums up the difference between two files.
func NewRow(r *diff.Report, older, newer Side) Row {
	a, b := &r.OldTotals, &r.NewTotals
	row := Row{
		Kind: diff.Same, Size: figureOf(a.Size, b.Size), Instructions: figureOf(a.Instructions, b.Instructions),
		Blocks: figureOf(a.Blocks, b.Blocks), Loops: figureOf(a.Loops, b.Loops), Kernels: figureOf(a.Kernels, b.Kernels),
		MaxLive: figureOf(older.MaxLive, newer.MaxLive), Registers: figureOf(older.Registers, newer.Registers),
	}
	if len(r.Changes) > 0 {
		row.Kind = diff.Changed
	}
	if older.Interface.Present && newer.Interface.Present {
		row.InterfaceChanges = compareInterfaces(older.Interface.Value, newer.Interface.Value)
		row.InterfaceChanged = doc.Some(len(row.InterfaceChanges) > 0)
	}
	return row
}

// WholeFile returns the row of a file that only one of two directories has.
func WholeFile(kind diff.Kind, size int) Row {
	if kind == diff.Added {
		return Row{Kind: kind, Size: Figure{New: doc.Some(size)}}
	}
	return Row{Kind: kind, Size: Figure{Old: doc.Some(size)}}
}

// InBoth reports whether the file has an old and a new version.
func (r *Row) InBoth() bool { return r.Size.Growth.Present }

// Differs also counts a file whose only change is in bytes that diff passes over.
func (r *Row) Differs() bool {
	return r.Kind != diff.Same || r.Size.Growth.Value != 0 || r.InterfaceChanged.Value
}
