package check_test

import (
	"encoding/binary"
	"path/filepath"
	"strings"
	"testing"

	"github.com/binspect/binspect/internal/bef"
	"github.com/binspect/binspect/internal/bef/tensorflow"
	"github.com/binspect/binspect/internal/testenv"
)

// use returns the nth kernel, from 0, whose name ends in a suffix.
func (p *patient) use(suffix string, n int) *bef.Kernel {
	m := tensorflow.Of(p.File)
	for s := range m.Sites {
		if strings.HasSuffix(m.KernelName(s), suffix) {
			if n == 0 {
				return s.Kernel()
			}
			n--
		}
	}
	panic("the sample has too few uses of " + suffix)
}

// callInstead makes a kernel refer to a named function.
func (p *patient) callInstead(k *bef.Kernel, position int, name string) int {
	fn := p.function(func(fn *bef.Function) bool { return fn.Name.Text == name })
	p.word(k.Functions().FileOffset(position), uint32(fn.Index))
	return k.Record().Start
}

// borrow gives a kernel an attribute of another.
func (p *patient) borrow(k *bef.Kernel, position int, from *bef.Kernel, fromPosition int) int {
	return p.word(k.Attributes().FileOffset(position), uint32(from.Attributes().At(fromPosition)))
}

func (p *patient) valueOf(k *bef.Kernel, position int) bef.Value {
	return p.Value(p.Attribute(k.Attributes().At(position)))
}

// The positions of attributes in createop, executeop, set_resource and get_resource.
const (
	createdArgs, createdAttrs, createdKey = 1, 2, 4
	executedAttrs, executedKey            = 1, 3
	resourceIndex                         = 1
)

const mlp, allKernels = "../tensorflow/mlp.stripped", "../tensorflow/all_kernels"

var acrossKernels = []corruption{
	{"call-signature", "../tensorflow/fault_arity.stripped", func(p *patient) int {
		return p.use("tfrt.call", 0).Record().Start
	}, "passes 1 argument to function __inference_sequential_404, which takes 2 (node PartitionedCall, op tf."},
	{"call-signature", allKernels, func(p *patient) int {
		return p.callInstead(p.use("tfrt.case", 0), 3, "step")
	}, "passes f32 as argument 1 to function step, which takes i1"},
	{"call-signature", allKernels + ".stripped", func(p *patient) int {
		return p.callInstead(p.use("tfrt.parallel_call.i32", 0), 0, "first")
	}, "passes 3 arguments to function first, which takes 2"},
	{"call-signature", allKernels + ".stripped", func(p *patient) int {
		return p.callInstead(p.use("batch_function", 0), 0, "same")
	}, "passes 3 arguments to function same, which takes 2"},
	{"call-signature", "../tensorflow/decoder.stripped", func(p *patient) int {
		return p.callInstead(p.use("tfrt.while", 0), 0, "decoder_while_cond_303/tfrt_predicate")
	}, "expects 6 results from function decoder_while_cond_303/tfrt_predicate, which returns 2"},
	{"op-mismatch", "../tensorflow/fault_op_key.stripped", func(p *patient) int {
		return p.use("executeop", 6).Attributes().FileOffset(4)
	}, `op_name "tf.Tanh" → "tf.Softplus" (node sequential/dense_1/activation, op tf.Softplus)`},
	{"op-mismatch", "../tensorflow/mlp_attr.stripped", func(p *patient) int {
		p.borrow(p.use("createop", 5), createdAttrs, p.use("createop", 3), createdAttrs)
		return p.use("executeop", 5).Attributes().FileOffset(executedAttrs)
	}, "op_attrs transpose_b: false → true"},
	{"op-input-count", mlp, func(p *patient) int {
		p.borrow(p.use("createop", 1), createdArgs, p.use("createop", 0), createdArgs)
		return p.use("executeop", 1).Record().Start
	}, "passes 1 tensor, but the createop of its op_key 1 has num_args 3"},
	{"op-key-repeated", mlp, func(p *patient) int {
		p.borrow(p.use("createop", 6), createdKey, p.use("createop", 4), createdKey)
		return p.use("createop", 6).Record().Start
	}, "creates op_key 4, as kernel 5 of function _tfrt_fallback_init already does"},
	{"op-key-missing", allKernels + ".stripped", func(p *patient) int {
		return p.borrow(p.use("async.executeop", 0), executedKey, p.use("tfrt.constant.i64", 0), 0)
	}, "runs op_key -5720297781732648398, which no createop of the file has"},
	{"resource-repeated", mlp, func(p *patient) int {
		p.borrow(p.use("set_resource", 1), resourceIndex, p.use("set_resource", 0), resourceIndex)
		return p.use("set_resource", 1).Record().Start
	}, "sets resource 0"},
	{"resource-missing", mlp, func(p *patient) int {
		get := p.use("get_resource", 0)
		binary.LittleEndian.PutUint64(p.data[p.valueOf(get, resourceIndex).Element(2).Start:], 77)
		return get.Attributes().FileOffset(resourceIndex)
	}, "gets resource 77"},
	{"resource-count", allKernels, func(p *patient) int {
		get := p.use("async.get_resource", 0)
		p.byte(p.valueOf(get, resourceIndex).Start, 1)
		return get.Attributes().FileOffset(resourceIndex)
	}, "gets 1 resource, for which it needs 2 results, not 3"},
	{"string-tensor", allKernels, func(p *patient) int {
		k := p.use("corert.const_string_tensor", 0)
		p.borrow(k, 0, p.use("async.const_string_tensor", 0), 0)
		return k.Attributes().FileOffset(1)
	}, "has 2 strings, but its shape has room for 3"},
	{"tensor-proto", mlp, func(p *patient) int {
		proto := p.valueOf(p.use("const_tensor_proto", 0), 0)
		return p.byte(proto.Start+5, 99) - 1
	}, "its dtype is 99, which no tensor has (node sequential/dense_0/kernel, op tf.Const)"},
	{"user-count", mlp, func(p *patient) int {
		return p.byte(p.Functions[2].Registers[2].FileOffset(), 3)
	}, "(node normalize/Log1p, op tf.Log1p)"},
}

func TestOnlyTheFaultyModelsHaveFindings(t *testing.T) {
	for _, path := range testenv.Samples(t, "tensorflow/*.bef") {
		want := 0
		if strings.HasPrefix(filepath.Base(path), "fault_") {
			want = 1
		}
		if faults := admit(t, path).faults(); len(faults) != want {
			t.Errorf("%s: got %+v", path, faults)
		}
	}
}
