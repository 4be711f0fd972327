package prose

import (
	"math/rand/v2"
	"strconv"
	"strings"
	"testing"
)

func TestDemangle(t *testing.T) {
	for name, want := range map[string][2]string{
		"_Z3cosf":                               {"cos(float)", "cos"},
		"_ZN4blas4gemmIfEEvPT_":                 {"void blas::gemm<float>(float*)", "blas::gemm"},
		"_ZN4core3ptr4read17h0123456789abcdefE": {"core::ptr::read", "core::ptr::read"},
		"_RNvCs1234_6shader4main":               {"shader::main", "shader::main"},
		"_Z9cut":                                {"_Z9cut", "_Z9cut"},
		"edge(f1;":                              {"edge(f1;", "edge(f1;"},
	} {
		if got := [2]string{Demangle(name), DemangleBare(name)}; got != want {
			t.Errorf("%s is %q, want %q", name, got, want)
		}
	}
}

func TestDemangleLeavesNamesThatExplode(t *testing.T) {
	doubling := "_Z1f1aIiE"
	for i := range 70 { // each parameter is a pair of the one before
		last := "S" + strings.ToUpper(strconv.FormatInt(int64(i), 36)) + "_"
		doubling += "S_I" + last + last + "E"
	}
	for _, name := range []string{doubling, "_Z1f" + strings.Repeat("P", 1<<20) + "i"} {
		if got := Demangle(name); got != name {
			t.Errorf("%.40s… became %.40s…", name, got)
		}
	}
}

func TestPlainSymbolsReadAsTheDemanglerReadsThem(t *testing.T) {
	parts := strings.Fields("a b c d f h i j l m s t v Dh Dv4_ Dv16_f Dv2_Dh Dv0_i P PK PU3AS1 PU3AS3K U3AS1 K S_ S0_ 3 .")
	random, plain := rand.New(rand.NewPCG(1, 2)), 0
	for range 20000 {
		name := "_Z3mix"
		for range random.IntN(6) {
			name += parts[random.IntN(len(parts))]
		}
		if bare, got, ok := demanglePlain(name); ok {
			plain++
			if want := demangled(name); got != want || bare != "mix" {
				t.Fatalf("%s is %q, want %q", name, got, want)
			}
		}
	}
	if plain < 1000 {
		t.Errorf("only %d symbols were plain", plain)
	}
}
