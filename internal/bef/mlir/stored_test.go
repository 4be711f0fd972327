package mlir

import "testing"

func TestIsOneType(t *testing.T) {
	for want, texts := range map[bool][]string{
		true: {"i32", "!tfrt.chain", "tensor<?x3xf32>", "tuple<i32, tuple<>>", `!d.box<"a \"b\" <c // d", 3>`,
			"(i32, f32) -> i1", "() -> ()", "(i1) -> (i1, () -> i1)", "() -> tensor<f32>",
			"memref<4xi8, affine_map<(d0) -> (d0)>>"},
		false: {"", "!", "tensor<", "i32>", "i32, i32", "i32 loc(unknown)", "(i32)", "i32) -> i32 {", "tuple<i32 // >",
			`!d.x<">`, "!d.x<\n>", "!d.x<\"\x1b\">", "tuple<(>)", `!d.x<"\`},
	} {
		for _, text := range texts {
			if IsOneType(text) != want {
				t.Errorf("IsOneType(%q) is not %v", text, want)
			}
		}
	}
}

func TestIsOneModule(t *testing.T) {
	for want, texts := range map[bool][]string{
		true: {
			"\"builtin.module\"() <{sym_name = \"m}\"}> ({\n}) {tfrt.compiled} : () -> ()\n",
			`"module"() ({}) : () -> () loc(unknown)`,
			"module @m attributes {a = affine_set<(d0) : (d0 >= 0)>} {}"},
		false: {
			"", "func.func @main() {}", "module {", "module {} }", "module {} module {}",
			`module {} "d.op"() : () -> ()`, "module {}\x1b[2J",
		},
	} {
		for _, text := range texts {
			if IsOneModule([]byte(text)) != want {
				t.Errorf("IsOneModule(%q) is not %v", text, want)
			}
		}
	}
}
