// A very small program, for reading byte by byte.
func.func @f(%x: i32) -> i32 {
  %k = "d.k"() {v = 7 : i32} : () -> i32
  %s = "d.mix"(%x, %k, %x) : (i32, i32, i32) -> i32
  tfrt.return %s : i32
}
