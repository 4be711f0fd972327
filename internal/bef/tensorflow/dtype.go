package tensorflow

import (
	"math"

	"google.golang.org/protobuf/encoding/protowire"

	"github.com/binspect/binspect/internal/bef"
)

// The fields of a TensorProto.
const (
	dtypeField    protowire.Number = 1
	shapeField    protowire.Number = 2
	contentField  protowire.Number = 4
	floatField    protowire.Number = 5
	doubleField   protowire.Number = 6
	intField      protowire.Number = 7
	stringField   protowire.Number = 8
	scomplexField protowire.Number = 9
	int64Field    protowire.Number = 10
	boolField     protowire.Number = 11
	dcomplexField protowire.Number = 12
	halfField     protowire.Number = 13
	uint32Field   protowire.Number = 16
	uint64Field   protowire.Number = 17
	float8Field   protowire.Number = 18
)

// wireTypeOf returns how each value of a repeated field of numbers is written.
func wireTypeOf(field protowire.Number) (t protowire.Type, isNumbers bool) {
	switch field {
	case floatField, scomplexField:
		return protowire.Fixed32Type, true
	case doubleField, dcomplexField:
		return protowire.Fixed64Type, true
	case intField, int64Field, boolField, halfField, uint32Field, uint64Field:
		return protowire.VarintType, true
	}
	return 0, false
}

// A dtype is one of TensorFlow's DataTypes, whose numbers are not BEF's.
type dtype struct {
	enum, name string
	stored     bef.DType        // the layout of an element, or 0 if it has no array form
	field      protowire.Number // that holds typed values
	float8     float8
}

var dtypes = [...]dtype{
	1:  {enum: "DT_FLOAT", name: "f32", stored: bef.F32, field: floatField},
	2:  {enum: "DT_DOUBLE", name: "f64", stored: bef.F64, field: doubleField},
	3:  {enum: "DT_INT32", name: "i32", stored: bef.I32, field: intField},
	4:  {enum: "DT_UINT8", name: "ui8", stored: bef.UI8, field: intField},
	5:  {enum: "DT_INT16", name: "i16", stored: bef.I16, field: intField},
	6:  {enum: "DT_INT8", name: "i8", stored: bef.I8, field: intField},
	7:  {enum: "DT_STRING", name: "string", stored: bef.String, field: stringField},
	8:  {enum: "DT_COMPLEX64", name: "complex<f32>", stored: bef.Complex64, field: scomplexField},
	9:  {enum: "DT_INT64", name: "i64", stored: bef.I64, field: int64Field},
	10: {enum: "DT_BOOL", name: "i1", stored: bef.I1, field: boolField},
	11: {enum: "DT_QINT8", name: "qint8", stored: bef.I8, field: intField},
	12: {enum: "DT_QUINT8", name: "quint8", stored: bef.UI8, field: intField},
	13: {enum: "DT_QINT32", name: "qint32", stored: bef.I32, field: intField},
	14: {enum: "DT_BFLOAT16", name: "bf16", stored: bef.BF16, field: halfField},
	15: {enum: "DT_QINT16", name: "qint16", stored: bef.I16, field: intField},
	16: {enum: "DT_QUINT16", name: "quint16", stored: bef.UI16, field: intField},
	17: {enum: "DT_UINT16", name: "ui16", stored: bef.UI16, field: intField},
	18: {enum: "DT_COMPLEX128", name: "complex<f64>", stored: bef.Complex128, field: dcomplexField},
	19: {enum: "DT_HALF", name: "f16", stored: bef.F16, field: halfField},
	20: {enum: "DT_RESOURCE", name: "resource"},
	21: {enum: "DT_VARIANT", name: "variant"},
	22: {enum: "DT_UINT32", name: "ui32", stored: bef.UI32, field: uint32Field},
	23: {enum: "DT_UINT64", name: "ui64", stored: bef.UI64, field: uint64Field},
	24: {"DT_FLOAT8_E5M2", "f8E5M2", bef.UI8, float8Field, float8{2, 15, likeIEEE}},
	25: {"DT_FLOAT8_E4M3FN", "f8E4M3FN", bef.UI8, float8Field, float8{3, 7, nanIsAllOnes}},
	26: {"DT_FLOAT8_E4M3FNUZ", "f8E4M3FNUZ", bef.UI8, float8Field, float8{3, 8, nanIsMinusZero}},
	27: {"DT_FLOAT8_E4M3B11FNUZ", "f8E4M3B11FNUZ", bef.UI8, float8Field, float8{3, 11, nanIsMinusZero}},
	28: {"DT_FLOAT8_E5M2FNUZ", "f8E5M2FNUZ", bef.UI8, float8Field, float8{2, 16, nanIsMinusZero}},
	29: {enum: "DT_INT4", name: "i4"},
	30: {enum: "DT_UINT4", name: "ui4"},
	31: {enum: "DT_INT2", name: "i2"},
	32: {enum: "DT_UINT2", name: "ui2"},
}

// A float8 is a format of one-byte reals: a sign, an exponent and a mantissa.
type float8 struct {
	mantissaBits, bias int
	specials           specials
}

// specials says which bytes of a float8 are not finite.
type specials uint8

const (
	likeIEEE specials = iota
	nanIsAllOnes
	nanIsMinusZero
)

func (f float8) value(b byte) float32 {
	const sign, magnitude = 0x80, 0x7F
	one := 1 << f.mantissaBits
	exponent, mantissa := int(b&magnitude)/one, int(b)%one
	ieeeSpecial := f.specials == likeIEEE && exponent == magnitude/one
	var x float64
	switch {
	case ieeeSpecial && mantissa == 0:
		x = math.Inf(1)
	case ieeeSpecial, f.specials == nanIsAllOnes && b&magnitude == magnitude, f.specials == nanIsMinusZero && b == sign:
		x = math.NaN()
	case exponent == 0:
		x = math.Ldexp(float64(mantissa), 1-f.bias-f.mantissaBits)
	default:
		x = math.Ldexp(float64(one+mantissa), exponent-f.bias-f.mantissaBits)
	}
	if b&sign != 0 {
		x = -x
	}
	return float32(x)
}
