package report

import (
	"github.com/binspect/binspect/internal/render/doc"
	"github.com/binspect/binspect/internal/spirv"
	"github.com/binspect/binspect/internal/spirv/cost"
	"github.com/binspect/binspect/internal/spirv/resource"
)

// Cost is the report of spirv cost.
type Cost struct {
	Functions   []Function   `json:"functions"`
	EntryPoints []EntryPoint `json:"entry_points"`
}

// Totals is the operations of one call, with its callees, weighted by trip counts.
type Totals struct {
	OperationCount  uint64       `json:"operation_count" doc:"Of one call, with its callees, weighted by trip counts; at most 2^53."`
	ArithmeticCount uint64       `json:"arithmetic_count"`
	MemoryCount     uint64       `json:"memory_count"`
	TextureCount    uint64       `json:"texture_count"`
	AtomicCount     uint64       `json:"atomic_count"`
	BarrierCount    uint64       `json:"barrier_count"`
	SubgroupCount   uint64       `json:"subgroup_count"`
	MatrixCount     uint64       `json:"matrix_count"`
	CallCount       uint64       `json:"call_count"`
	Open            bool         `json:"open" doc:"A loop without a known bound, or a recursive call, was counted once."`
	Mix             []Operations `json:"mix" doc:"operation_count by kind."`
}

// Operations counts those of one kind.
type Operations struct {
	Kind  string `json:"kind" doc:"A type such as f32, a storage class, or texture, atomic, barrier, subgroup, matrix, ray or call."`
	Count uint64 `json:"count"`
	kind  cost.Kind
}

// EntryPoint is the totals of one invocation.
type EntryPoint struct {
	Name     string   `json:"name"`
	Model    string   `json:"model"`
	Function spirv.ID `json:"function"`
	resource.Workgroup
	MemorySize doc.Maybe[uint64] `json:"workgroup_memory_size" doc:"In bytes, as in spirv reflect."`
	MaxLive    int               `json:"max_live" doc:"The largest max_live of the functions that it calls, and its own."`
	Totals
}

// Function is the cost of one function.
type Function struct {
	ID          spirv.ID          `json:"id"`
	Name        doc.Maybe[string] `json:"name"`
	Declaration bool              `json:"declaration" doc:"It has no blocks."`
	Recursive   bool              `json:"recursive"`
	MaxLive     int               `json:"max_live" doc:"The estimated peak of live values in 32-bit components, local variables included."`
	LiveCoarse  bool              `json:"live_coarse" doc:"It is past a limit, so that some values count as live everywhere."`
	Totals
	LoopCount            int       `json:"loop_count"`
	DivergenceKnown      bool      `json:"divergence_known" doc:"An entry point reaches it. Otherwise nothing is marked divergent."`
	DivergentBranchCount int       `json:"divergent_branch_count"`
	DynamicArrayCount    int       `json:"dynamic_array_count" doc:"The indexed_arrays that are not unrollable."`
	Outside              Region    `json:"outside_loops"`
	Loops                []Loop    `json:"loops"`
	Blocks               []Block   `json:"blocks"`
	Barriers             []Barrier `json:"barriers"`
	Peak                 *Peak     `json:"peak" doc:"The first place that has max_live; null if that is 0."`
	Arrays               []Array   `json:"indexed_arrays" doc:"Function and Private arrays with an index that is no constant."`
}

// Label names the function in a message.
func (f *Function) Label() string {
	if f.Name.Value == "" {
		return f.ID.String()
	}
	return f.Name.Value + " " + f.ID.String()
}

// Place is where an instruction stands.
type Place struct {
	Offset int                   `json:"offset"`
	Source doc.Maybe[doc.Source] `json:"source"`
}

// Region is some code without the loops in it.
type Region struct {
	Mix            []Operations `json:"mix" doc:"Of one trip, without inner loops and callees."`
	OperationCount uint64       `json:"operation_count" doc:"Its part of the function's: all trips, with callees, without inner loops."`
	MaxLive        int          `json:"max_live" doc:"Without inner loops."`
}

// Loop is a block with an OpLoopMerge, or the target of a back edge.
type Loop struct {
	Header spirv.ID            `json:"header"`
	Parent doc.Maybe[spirv.ID] `json:"parent" doc:"The header of the loop that repeats this one."`
	Place
	TripCount     doc.Maybe[uint64] `json:"trip_count" doc:"How often the body runs, if that is always the same."`
	MaxTripCount  doc.Maybe[uint64] `json:"max_trip_count" doc:"The most that it runs, if that is known."`
	SpecIDs       []uint32          `json:"spec_ids" doc:"The SpecIds that those depend on."`
	Condition     doc.Maybe[string] `json:"condition" doc:"Without a max_trip_count, what its first exit tests, as pseudo-code."`
	RunCount      uint64            `json:"run_count" doc:"The product of max_trip_count for it and the loops around it; 0 if it never runs."`
	OpenLoopCount int               `json:"open_loop_count" doc:"How many of those loops have no max_trip_count."`
	Control       string            `json:"control" doc:"The loop control mask, as in Unroll, or None."`
	Divergent     bool              `json:"divergent" doc:"Invocations that enter it together may leave at different times."`
	DivergentIn   doc.Maybe[string] `json:"divergent_in" doc:"The narrowest scope in which they may: quad, subgroup or workgroup."`
	Irreducible   bool              `json:"irreducible" doc:"It has more than one way in."`
	Region

	parent int // 1 plus its index, or 0
}

// Block is the figures of one block.
type Block struct {
	ID              spirv.ID `json:"id"`
	LiveInCount     int      `json:"live_in_count" doc:"The parameters and results that are live at its start, without its phis."`
	MaxLive         int      `json:"max_live"`
	Divergent       bool     `json:"divergent" doc:"Some invocations may run it without the others."`
	DivergentBranch bool     `json:"divergent_branch" doc:"Those that run it may go different ways at its end."`
}

// Barrier is a control or memory barrier.
type Barrier struct {
	Place
	Opcode    string              `json:"opcode"`
	Scope     doc.Maybe[string]   `json:"scope" doc:"Who waits at it: subgroup or workgroup; null for a memory barrier."`
	Loop      doc.Maybe[spirv.ID] `json:"loop" doc:"The header of the innermost loop that repeats it."`
	Divergent bool                `json:"divergent" doc:"Some invocations of that scope may reach it without the others."`

	region int // as Loop.parent
}

// Peak is the instruction before which the most is live.
type Peak struct {
	Place
	Block  spirv.ID `json:"block"`
	Values []Value  `json:"values" doc:"Largest first."`
}

// Value is a value, or what a variable holds.
type Value struct {
	ID   spirv.ID          `json:"id"`
	Name doc.Maybe[string] `json:"name"`
	Type string            `json:"type"`
	Size int               `json:"component_count" doc:"In 32-bit components."`
}

// Array is a variable that is indexed by other than a constant.
type Array struct {
	Value
	Place
	Unrollable bool `json:"unrollable" doc:"Its indexes become constant if loops of a known length are unrolled."`
}
