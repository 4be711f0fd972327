package pseudo

import (
	"math"
	"strconv"
	"strings"

	"github.com/binspect/binspect/internal/spirv"
)

func (x *translator) signedValue(id spirv.ID) int64 { return x.m.Constants().Value(id).Int() }

// integer spells a constant as signed or as unsigned.
func (x *translator) integer(id spirv.ID, sign Sign) *Expr {
	value := x.m.Constants().Value(id)
	text := spellInteger(value.Bits, value.Type.Width(), sign)
	if value.Int() >= 0 {
		sign = Either
	}
	return x.leaf(Integer, sign, text, id)
}

// spellInteger writes large numbers in hexadecimal, unless they are round in decimal.
func spellInteger(bits uint64, width uint32, sign Sign) string {
	unused := 64 - min(max(width, 1), 64)
	bits = bits << unused >> unused
	if n := int64(bits<<unused) >> unused; n < 0 && sign == Signed {
		return strconv.FormatInt(n, 10)
	}
	if bits >= math.MaxUint16 && bits%1000 != 0 {
		return "0x" + strconv.FormatUint(bits, 16)
	}
	return strconv.FormatUint(bits, 10)
}

func (x *translator) small(n uint32) *Expr {
	return x.leaf(Integer, Either, strconv.FormatUint(uint64(n), 10), 0)
}

func (x *translator) number(in spirv.Instruction) *Expr {
	value := x.m.Constants().Value(in.Result())
	if !value.Known {
		return nil
	}
	if value.Type.IsInt() {
		return x.integer(in.Result(), x.signOf(in.Type()))
	}
	f, ok := value.Float()
	switch {
	case !ok || math.IsNaN(f):
		return x.node(Construct, NoSign, "bitcast<"+x.Name(in.Type())+">", x.word("0x"+strconv.FormatUint(value.Bits, 16)))
	case math.IsInf(f, 1):
		return x.word("INFINITY")
	case math.IsInf(f, -1):
		return x.word("-INFINITY")
	}
	text := value.String()
	if !strings.ContainsAny(text, ".e") {
		text += ".0"
	}
	switch value.Type.Width() {
	case 16:
		text += "hf"
	case 64:
		text += "lf"
	}
	return x.word(text)
}

func (x *translator) null(in spirv.Instruction) *Expr {
	switch typ := x.m.Type(in.Type()); {
	case typ.IsBool():
		return falseExpr
	case typ.IsInt():
		return x.leaf(Integer, Either, "0", in.Result())
	case typ.IsPointer():
		return x.word("null")
	}
	return x.node(Construct, x.signOf(in.Type()), x.Name(in.Type()), x.small(0))
}
