package bef_test

import (
	"bytes"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/binspect/binspect/internal/bef"
	"github.com/binspect/binspect/internal/bef/beftest"
	"github.com/binspect/binspect/internal/testenv"
)

func TestStrippedKernelsGetTheNamesAndValuesOfTheirTwins(t *testing.T) {
	for _, path := range testenv.Samples(t, "tensorflow/*.stripped.bef") {
		stripped, whole := decode(t, path), decode(t, strings.Replace(path, ".stripped", "", 1))
		var unnamed []string
		for i := range whole.Functions {
			for k := range whole.Functions[i].Kernels {
				fn, twinFn := &stripped.Functions[i], &whole.Functions[i]
				kernel, twin := &fn.Kernels[k], &twinFn.Kernels[k]
				for position, offset := range kernel.Attributes().All {
					name, named := stripped.AttributeName(fn, kernel, position)
					wantName, _ := whole.StoredAttributeName(twin, position)
					a, want := stripped.Attribute(offset), whole.Value(whole.Attribute(twin.Attributes().At(position)))
					exact := a.Type == want.Type && bytes.Equal(stripped.Value(a).Bytes, want.Bytes)
					if named && (name != wantName || !a.Certain()) || a.Certain() && !exact {
						t.Errorf("%s: %s of kernel %d became %q, a %s", path, wantName, k, name, a.Type)
					}
					if !named {
						unnamed = append(unnamed, stripped.KernelName(kernel.Code()))
					}
				}
			}
		}
		var want []string
		if strings.Contains(path, "odd_attributes") { // three with an extra attribute, two with another type
			want = []string{
				"tfrt.constant.i32", "tfrt_fallback_async.executeop", "tfrt_fallback_async.const_string_tensor",
				"corert.create_logging_op_handler", "corert.create_dense_tensor.i32",
			}
		}
		if unnamed = slices.Compact(unnamed); !slices.Equal(unnamed, want) {
			t.Errorf("%s: these have attributes without names: %v", path, unnamed)
		}
	}
}

func TestOnlyAKernelThatFitsWhollyIsKnown(t *testing.T) {
	key, one := beftest.String("key"), beftest.Scalar(bef.I32, 1)
	for _, c := range []struct {
		kernel string
		values []bef.Value
		uses   [][]int
		want   string // whether each value is known
	}{
		{"corert.op_attrs_set.i32", []bef.Value{key, one}, [][]int{{0, 1}}, "[true true]"},
		{"corert.op_attrs_set.i32", []bef.Value{key, beftest.Scalar(bef.I64, 1)}, [][]int{{0, 1}}, "[false false]"},
		{"corert.op_attrs_set.i32", []bef.Value{key, one}, [][]int{{0, 1, 1}}, "[false false]"},
		{"tfrt.constant.i1", []bef.Value{beftest.Scalar(bef.I8, 7)}, [][]int{{0}}, "[false]"},
		{"other.constant.i32", []bef.Value{one}, [][]int{{0}}, "[false]"},
		// Four zero bytes fit both an empty key and the number, but were written as one of them.
		{
			"corert.op_attrs_set.i32", []bef.Value{beftest.String(""), key, one}, [][]int{{0, 2}, {1, 0}},
			"[false false false]",
		},
	} {
		main := beftest.Function{Name: "main"}
		for _, use := range c.uses {
			main.Kernels = append(main.Kernels, beftest.Kernel{Value: use})
		}
		program := beftest.Program{Kernel: c.kernel, Values: c.values, Functions: []beftest.Function{main}}
		f, err := bef.Decode(program.Sections().Strip().Bytes())
		var known []bool
		for _, a := range f.Attributes {
			known = append(known, a.Known)
		}
		if err != nil || fmt.Sprint(known) != c.want {
			t.Errorf("%s with %v: got %v and error %v, want %s", c.kernel, c.uses, known, err, c.want)
		}
	}
}
