package main

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"math/rand/v2"
	"os/exec"
	"slices"
	"strings"
	"testing"

	"github.com/binspect/binspect/internal/bef"
	"github.com/binspect/binspect/internal/bef/beftest"
	"github.com/binspect/binspect/internal/testenv"
)

// Each pattern goes to mlir-opt as we spell it and as its bits, and MLIR prints
// two numbers alike only if they are the same.
func TestBEFRealsComeBackFromMLIR(t *testing.T) {
	random := rand.New(rand.NewPCG(5, 6))
	var values []bef.Value
	var exact []string
	for _, real := range []struct {
		dtype    bef.DType
		exponent uint64
	}{{bef.F16, 0x7C00}, {bef.BF16, 0x7F80}, {bef.F32, 0x7F80_0000}, {bef.F64, 0x7FF0 << 48}} {
		size := real.dtype.Size()
		var data []byte
		for i := range 5000 {
			bits := random.Uint64() >> (64 - 8*size)
			switch i % 10 {
			case 0:
				bits |= real.exponent // a NaN, signaling or quiet
			case 1:
				bits &^= real.exponent // a subnormal
			}
			values = append(values, beftest.Scalar(real.dtype, bits))
			exact = append(exact, fmt.Sprintf("0x%X : %s", bits, real.dtype))
			data = append(data, binary.LittleEndian.AppendUint64(nil, bits)[:size]...)
			if i%100 == 99 {
				values = append(values, beftest.Vector(real.dtype, data))
				exact, data = append(exact, fmt.Sprintf(`dense<"0x%X"> : tensor<100x%s>`, data, real.dtype)), nil
			}
		}
	}
	var spelled []string
	for _, a := range dumpedAttributes(t, beftest.Holding(values...).Sections().Bytes()) {
		spelled = append(spelled, a.Text)
	}
	const asBits = "--mlir-print-elementsattrs-with-hex-if-larger=1"
	got, want := asMLIRPrints(t, spelled, asBits), asMLIRPrints(t, exact, asBits)
	for i := range want {
		if got[i] != want[i] {
			t.Errorf("%s, spelled %s, comes back as %s", exact[i], spelled[i], got[i])
		}
	}
}

func TestBEFExtractedTensorsLoadInNumPy(t *testing.T) {
	python := testenv.Peer(t, "python3")
	if exec.Command(python, "-c", "import numpy").Run() != nil {
		testenv.Peer(t, "a python3 that has NumPy") // skips or fails, as for any missing peer
	}
	out := mustRun(t, "bef", "attrs", "--json", "--extract", t.TempDir(),
		testenv.Sample(t, "bef/attr_dense.stripped.bef"), testenv.Sample(t, "bef/attr_aggregates.bef"))
	args := []string{"-c", "import numpy, sys\nfor a in map(numpy.load, sys.argv[1:]): print(a.dtype, a.tolist())"}
	for line := range bytes.Lines(out) {
		for _, file := range parseJSON[struct{ Extracted []struct{ Path string } }](t, line).Extracted {
			args = append(args, file.Path)
		}
	}
	got, err := exec.Command(python, args...).CombinedOutput()
	const want = `bool [True, False, True, True, False, False, True, False, True]
int8 [-128, 0, 127]
int16 [[1, -2], [300, -32768]]
int32 [[[1, 2], [3, 4]], [[5, 6], [7, -8]]]
int64 [-9223372036854775808, 9223372036854775807]
uint8 [0, 204, 255]
uint16 [1, 65535]
uint32 [4294967295, 2]
uint64 [18446744073709551615, 3]
int32 [-4, 4]
float16 [0.5, -65504.0, inf]
float32 [1.0, -3.5, nan]
float32 [[0.25, -1.5, 0.10000000149011612], [inf, nan, -0.0]]
float64 [2.718281828459045, 1e-300]
complex64 [(1-2j), (0.5+0.25j)]
complex128 [1j, (-3+4j), (1e+20+0.1j)]
int8 [1, 2]
float64 0.5
float32 [1.0, 2.0]
`
	if err != nil || string(got) != want {
		t.Errorf("error %v, and NumPy printed:\n%s", err, got)
	}
}

// sharing returns a file in which n kernels have the same value.
func sharing(n int, v bef.Value) []byte {
	p := beftest.Holding(v)
	p.Functions[0].Kernels = slices.Repeat(p.Functions[0].Kernels, n)
	return p.Sections().Bytes()
}

func TestBEFSharedValueIsListedOnce(t *testing.T) {
	data := sharing(5000, beftest.String(strings.Repeat("x", 1<<20)))
	for _, command := range []string{"dis", "attrs"} {
		if o := runWith(data, "bef", command, "--json", "-"); o.code != exitDone || len(o.stdout) > 2*len(data) {
			t.Errorf("%s: exit code %d and %d bytes for a file of %d", command, o.code, len(o.stdout), len(data))
		}
	}
	o := runWith(data, "bef", "dump", "--json", "-")
	if o.code != exitFailed || !bytes.Contains(o.stderr, []byte("large attributes are shared")) {
		t.Errorf("dump: exit code %d, %s", o.code, o.stderr)
	}
	sharedTwice := sharing(2, beftest.String(strings.Repeat("x", 2000)))
	mlirOpt(t, []string{string(runWith(sharedTwice, "bef", "dis", "-").stdout)})
}

func TestBEFOddFunctionsStillParse(t *testing.T) {
	calling := func(name string, callees ...int) beftest.Function {
		return beftest.Function{Name: name, Kernels: []beftest.Kernel{{Functions: callees}}}
	}
	var listings []string
	for _, test := range []struct {
		functions []beftest.Function
		code      exitCode
	}{
		{[]beftest.Function{calling("same", 1, 2), calling("same", 99), calling("function_1"), calling("")}, exitDone},
		{[]beftest.Function{calling("", 0), calling("main", 0)}, exitFailed},
	} {
		o := runWith(beftest.Program{Functions: test.functions}.Sections().Bytes(), "bef", "dis", "-")
		if o.code != test.code || bytes.Count(o.stdout, []byte("func.func")) != len(test.functions) {
			t.Errorf("exit code %d, want %d\n%s%s", o.code, test.code, o.stdout, o.stderr)
		}
		listings = append(listings, string(o.stdout))
	}
	mlirOpt(t, listings)
}
