// Package tensorflow finds in a BEF file the TensorFlow graph that it was
// compiled from: its nodes, what feeds them, and their constants.
//
// [Of] returns the [Model] of a file. [Model.Label] names the node of one kernel,
// and [Model.Graph] has the nodes of a function with their inputs. Nothing here
// rests on a guess, and a file from elsewhere simply has no nodes.
package tensorflow

import (
	"iter"
	"slices"
	"strings"

	"github.com/binspect/binspect/internal/bef"
	"github.com/binspect/binspect/internal/lazy"
)

// A Role is what a kernel does for the graph.
type Role uint8

// The roles.
const (
	Unknown  Role = iota
	Executes      // runs an op
	Creates       // prepares the op that those with its op_key run
	Constant
	Calls        // runs functions: a call, a branch, a loop or a batch
	SetsResource // stores its last operand under an index
	GetsResource
	Converts // gives each operand back in another type, or copies of its only one
	Orders   // makes only a chain
)

// The functions that the runtime calls before any other.
const (
	CreatesOps    = "_tfrt_fallback_init"
	SetsResources = "_tfrt_resource_init"
)

// ChainType is the type of the values that only put kernels in order.
const ChainType = "!tfrt.chain"

// A kind is what follows from a kernel's name.
type kind struct {
	role Role
	// How many operands and results come before the tensors: chains, an allocator, an op handler.
	operands, results int
}

func kindOf(kernel string) kind {
	switch kernel {
	case "tfrt_fallback_async.executeop", "tfrt_fallback_sync.executeop":
		return kind{role: Executes}
	case "tfrt_fallback_async.executeop.allocator", "corert.executeop":
		return kind{role: Executes, operands: 1}
	case "tfrt_fallback_async.executeop.seq":
		return kind{role: Executes, operands: 1, results: 1}
	case "tfrt_fallback_async.executeop.seq.allocator", "corert.executeop.seq":
		return kind{role: Executes, operands: 2, results: 1}
	case "tfrt_fallback_async.createop", "tfrt_fallback_sync.createop":
		return kind{role: Creates}
	case ConstTensorProto, "tfrt_fallback_async.const_dense_tensor",
		"tfrt_fallback_async.const_string_tensor", "corert.const_dense_tensor", "corert.const_string_tensor":
		return kind{role: Constant}
	case "tfrt.call", "tfrt.once", "tfrt.cond", "tfrt.case", "tfrt.while", "corert.cond", "corert.while", BatchFunction:
		return kind{role: Calls}
	case "tfrt_fallback_async.set_resource", "tfrt_fallback_sync.set_resource", "tfrt_fallback_sync.set_resource_dht",
		"tfrt_fallback_sync.set_sparse_matrix_resource":
		return kind{role: SetsResource}
	case "tfrt_fallback_async.get_resource":
		return kind{role: GetsResource, results: 1}
	case "tfrt_fallback_sync.get_resource", "tfrt_fallback_sync.get_resource_dht",
		"tfrt_fallback_sync.get_sparse_matrix_resource":
		return kind{role: GetsResource}
	case "tfrt_fallback_async.corert_tensorhandle_to_fallback_tensor", "tfrt_fallback_async.predicate",
		"tfrt_fallback_async.fallback_tensor_to_corert_tensorhandle", "corert.tensorhandle_to_int32",
		"tfrt_fallback_async.copy_if_small":
		return kind{role: Converts}
	case "tfrt.new.chain", "tfrt.merge.chains":
		return kind{role: Orders}
	}
	if strings.HasPrefix(kernel, "tfrt_fallback") && strings.Contains(kernel, ".executeop") {
		return kind{role: Executes}
	}
	return kind{}
}

const (
	// BatchFunction is the kernel that runs a function on the inputs of several requests.
	BatchFunction = "tfrt_fallback_async.batch_function"
	// ConstTensorProto is the kernel of a constant that BEF has no type for.
	ConstTensorProto = "tfrt_fallback_async.const_tensor_proto"
)

// A Model is the TensorFlow in one file. It may be used from many goroutines.
type Model struct {
	File *bef.File
	// Present says that the file names a kernel that only TensorFlow's graphs need.
	Present bool

	kinds     []kind // by kernel code
	protos    lazy.Value[map[bef.AttributeOffset]bool]
	tables    lazy.Value[*Tables]
	resources lazy.Value[map[Entry]Source]
}

// Of returns the model of a file. The work is done as questions are asked.
func Of(f *bef.File) *Model {
	m := &Model{File: f, kinds: make([]kind, len(f.KernelNames))}
	for code, name := range f.KernelNames {
		m.kinds[code] = kindOf(name.Text)
		role := m.kinds[code].role
		m.Present = m.Present || role != Unknown && role != Calls && role != Orders
	}
	return m
}

// A Site is a kernel of some function.
type Site struct {
	Function *bef.Function
	Index    bef.KernelIndex
}

// Kernel returns the kernel.
func (s Site) Kernel() *bef.Kernel { return &s.Function.Kernels[s.Index] }

// Sites yields every kernel but the pseudo kernels, in file order.
func (m *Model) Sites(yield func(Site) bool) {
	for i := range m.File.Functions {
		fn := &m.File.Functions[i]
		for k := 1; k < len(fn.Kernels); k++ {
			if !yield(Site{fn, bef.KernelIndex(k)}) {
				return
			}
		}
	}
}

// SitesOf is Sites for the kernels that have one of some names. It costs nothing
// if the file has none.
func (m *Model) SitesOf(wanted func(kernel string) bool) iter.Seq[Site] {
	codes := make([]bool, len(m.kinds))
	for code, name := range m.File.KernelNames {
		codes[code] = wanted(name.Text)
	}
	return func(yield func(Site) bool) {
		if !slices.Contains(codes, true) {
			return
		}
		for s := range m.Sites {
			if code := s.Kernel().Code(); uint64(code) < uint64(len(codes)) && codes[code] && !yield(s) {
				return
			}
		}
	}
}

// Playing is SitesOf for the kernels that have one of some roles.
func (m *Model) Playing(roles ...Role) iter.Seq[Site] {
	return m.SitesOf(func(kernel string) bool { return slices.Contains(roles, kindOf(kernel).role) })
}

func (m *Model) kind(s Site) kind {
	if code := s.Kernel().Code(); uint64(code) < uint64(len(m.kinds)) {
		return m.kinds[code]
	}
	return kind{}
}

// Role returns the role that a kernel's name gives it.
func (m *Model) Role(s Site) Role { return m.kind(s).role }

// KernelName returns what a kernel is a use of.
func (m *Model) KernelName(s Site) string { return m.File.KernelName(s.Kernel().Code()) }

// Form returns the form that a kernel fits, or nil.
func (m *Model) Form(s Site) *bef.Form { return m.File.Form(s.Function, s.Kernel()) }

// InputCount returns how many tensors a kernel that executes an op gives it.
func (m *Model) InputCount(s Site) int {
	return max(s.Kernel().Arguments().Len()-m.kind(s).operands, 0)
}

// FirstOutput returns the position of a kernel's first result that is no chain.
func (m *Model) FirstOutput(s Site) int {
	callees := s.Kernel().Functions()
	if m.Role(s) != Calls || callees.Len() == 0 {
		return m.kind(s).results
	}
	callee := m.File.Function(callees.At(0))
	if callee != nil && len(callee.Results) > 0 && m.File.TypeName(callee.Results[0]) == ChainType && !m.AddsChain(s) {
		return 1
	}
	return 0
}

// AddsChain reports whether a kernel's function takes and returns a first chain
// that the kernel itself does not have.
func (m *Model) AddsChain(s Site) bool {
	return m.KernelName(s) == BatchFunction && s.Kernel().Attributes().Len() > 1
}
