package bef

// A Tensor is the contents of a dense value or of a serialized TensorFlow tensor.
// The latter may hold fewer elements than its shape calls for: the last then repeats.
type Tensor struct {
	TypeName string // of an element, as in "f32" or "qint8"
	Type     DType  // what the elements are read as, or 0 if they cannot be
	Dims     Numbers
	Len      int // the product of the dimensions

	Data    Numbers  // a complex element is two numbers
	Strings [][]byte // in place of Data, if the Type is String
}

// Tensor returns a dense value.
func (v Value) Tensor() Tensor {
	return Tensor{TypeName: v.DType().String(), Type: v.DType(), Dims: v.Dims(), Len: v.Len(), Data: v.Data()}
}

// Held returns how many elements the tensor holds. It is 0 only if there are
// none, or if they cannot be read.
func (t *Tensor) Held() int {
	if t.Type.Size() == 0 {
		return len(t.Strings)
	}
	return len(t.Data.Bytes) / t.Type.Size()
}

// Element returns the bytes of an element, by its row-major position.
func (t *Tensor) Element(i int) []byte {
	i = min(i, t.Held()-1)
	if t.Type == String {
		return t.Strings[i]
	}
	return t.Data.Bytes[i*t.Type.Size() : (i+1)*t.Type.Size()]
}

// Parts returns an element that is no string as one number or, if it is complex, two.
func (t *Tensor) Parts(i int) Numbers { return Numbers{t.Data.Type, t.Element(i)} }

// Shape returns the dimensions.
func (t *Tensor) Shape() []int64 {
	shape := make([]int64, t.Dims.Len())
	for i := range shape {
		shape[i] = t.Dims.At(i).Int()
	}
	return shape
}
