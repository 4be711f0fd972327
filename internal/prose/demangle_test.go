package prose

import (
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
