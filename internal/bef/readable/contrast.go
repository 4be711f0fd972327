package readable

import (
	"bytes"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/binspect/binspect/internal/bef"
	"github.com/binspect/binspect/internal/bef/tensorflow"
	"github.com/binspect/binspect/internal/prose"
)

const arrow = " → "

// fewDifferences is how many Contrast spells out before it counts the rest.
const fewDifferences = 4

// Contrast says where two values differ, as in "transpose_b: false → true" or
// "[2][0]: 1 → 3". It is "" if they do not.
func Contrast(older, newer bef.Value) string {
	var c contrast
	c.values("", older, newer)
	if more := c.count - len(c.found); more > 0 {
		c.found = append(c.found, "and "+strconv.Itoa(more)+" more")
	}
	return strings.Join(c.found, "; ")
}

type contrast struct {
	found []string
	count int
}

// add words a difference only if it will be shown.
func (c *contrast) add(path string, describe func() string) {
	c.count++
	if len(c.found) == fewDifferences {
		return
	}
	if path != "" {
		path += ": "
	}
	c.found = append(c.found, path+describe())
}

func brief(v bef.Value) string {
	if v.Type == bef.TypeNone {
		return "absent"
	}
	return string(Append(nil, v, false))
}

func isList(v bef.Value) bool { return v.Kind() == bef.KindArray || v.Kind() == bef.KindAggregate }

// values recurses no deeper than the decoder lets aggregates nest.
func (c *contrast) values(path string, older, newer bef.Value) {
	if older.Type == newer.Type && bytes.Equal(older.Bytes, newer.Bytes) {
		return
	}
	path = prose.Clip(path, briefList)
	olds, oldNamed := tensorflow.Attributes(older)
	news, newNamed := tensorflow.Attributes(newer)
	switch {
	case oldNamed && newNamed && ascend(olds) && ascend(news):
		c.attributes(path, olds, news)
	case older.Type == newer.Type && isList(older) && max(older.Len(), newer.Len()) > fewElements,
		older.Type == bef.TypeAggregate && newer.Type == bef.TypeAggregate && older.Len() == newer.Len():
		c.lists(path, older, newer)
	case older.Type == bef.TypeDense && newer.Type == bef.TypeDense:
		x, y := older.Tensor(), newer.Tensor()
		c.add(path, func() string { return ContrastTensors(&x, &y) })
	case older.Type == bef.TypeString && newer.Type == bef.TypeString:
		c.add(path, func() string { return contrastTexts(older.Text(), newer.Text()) })
	default:
		c.add(path, func() string {
			before, after := brief(older), brief(newer)
			if before == after {
				return before + " : " + older.Type.String() + arrow + after + " : " + newer.Type.String()
			}
			return before + arrow + after
		})
	}
}

func ascend(attributes []tensorflow.Attribute) bool {
	return slices.IsSortedFunc(attributes, func(a, b tensorflow.Attribute) int { return bytes.Compare(a.Name, b.Name) })
}

// attributes merges two lists that are in order of name.
func (c *contrast) attributes(path string, olds, news []tensorflow.Attribute) {
	if path != "" {
		path += "."
	}
	for len(olds)+len(news) > 0 {
		switch {
		case len(news) == 0 || len(olds) > 0 && bytes.Compare(olds[0].Name, news[0].Name) < 0:
			c.values(path+string(olds[0].Name), olds[0].Value, bef.Value{})
			olds = olds[1:]
		case len(olds) == 0 || !bytes.Equal(olds[0].Name, news[0].Name):
			c.values(path+string(news[0].Name), bef.Value{}, news[0].Value)
			news = news[1:]
		default:
			c.values(path+string(olds[0].Name), olds[0].Value, news[0].Value)
			olds, news = olds[1:], news[1:]
		}
	}
}

// lists sets aside the elements that both end with, so that one insertion is one difference.
func (c *contrast) lists(path string, older, newer bef.Value) {
	oldLen, newLen := older.Len(), newer.Len()
	same := func(i, j int) bool {
		x, y := older.Element(i), newer.Element(j)
		return x.Type == y.Type && bytes.Equal(x.Bytes, y.Bytes)
	}
	for oldLen > 0 && newLen > 0 && same(oldLen-1, newLen-1) {
		oldLen, newLen = oldLen-1, newLen-1
	}
	for i := range max(oldLen, newLen) {
		var x, y bef.Value
		if i < oldLen {
			x = older.Element(i)
		}
		if i < newLen {
			y = newer.Element(i)
		}
		c.values(path+"["+strconv.Itoa(i)+"]", x, y)
	}
}

// contrastTexts starts long texts shortly before they part.
func contrastTexts(older, newer []byte) string {
	const context = 16
	at := 0
	for at < min(len(older), len(newer)) && older[at] == newer[at] {
		at++
	}
	r, from := newSpeller(nil, false), 0
	if at > briefString-context && max(len(older), len(newer)) > briefString {
		from = len(prose.Prefix(string(older[:at]), at-context))
		r.add("from byte " + strconv.Itoa(from) + ": ")
	}
	r.text(older[from:])
	r.add(arrow)
	r.text(newer[from:])
	return string(r.buf)
}

// ContrastTensors says how two tensors differ, or returns "" if they have the
// same elements. It does not go through the repeats of a last element.
func ContrastTensors(older, newer *bef.Tensor) string {
	if older.TypeName != newer.TypeName || !bytes.Equal(older.Dims.Bytes, newer.Dims.Bytes) {
		return string(AppendTensor(append(AppendTensor(nil, older, false), arrow...), newer, false))
	}
	held := max(older.Held(), newer.Held())
	differing, first, largest := 0, 0, 0.0
	for i := held - 1; i >= 0; i-- {
		if bytes.Equal(older.Element(i), newer.Element(i)) {
			continue
		}
		if i == held-1 {
			differing += newer.Len - held
		}
		differing, first, largest = differing+1, i, max(largest, distance(older, newer, i))
	}
	if differing == 0 {
		return ""
	}
	noun := "number"
	if newer.Type == bef.String {
		noun = "string"
	}
	r := newSpeller(AppendTensorType(nil, newer), false)
	r.buf = fmt.Appendf(r.buf, ": %d of %s", differing, prose.Count(newer.Len, noun))
	if differing > 1 && largest > 0 {
		r.buf = strconv.AppendFloat(append(r.buf, ", by up to "...), largest, 'g', 3, 64)
	}
	if place := indexes(newer.Dims, first); len(place) > 0 {
		r.add(", first at [" + strings.Join(place, ", ") + "]")
	}
	r.add(": ")
	r.element(older, first)
	r.add(arrow)
	r.element(newer, first)
	return string(r.buf)
}

// distance returns how far apart two elements are, if they are reals or quantized.
func distance(older, newer *bef.Tensor, element int) (largest float64) {
	if older.Type == bef.String {
		return 0
	}
	x, y := older.Parts(element), newer.Parts(element)
	for i := range x.Len() {
		switch a, b := x.At(i), y.At(i); {
		case x.Type.IsFloat():
			largest = max(largest, math.Abs(a.Float()-b.Float()))
		case !strings.HasPrefix(older.TypeName, "q"):
		case x.Type.IsSigned():
			largest = math.Abs(float64(a.Int() - b.Int()))
		default:
			largest = math.Abs(float64(a.Bits) - float64(b.Bits))
		}
	}
	return largest
}

// indexes returns where in a tensor an element is, given its row-major position.
func indexes(dims bef.Numbers, position int) []string {
	var place []string
	for axis := dims.Len() - 1; axis >= 0; axis-- {
		size := int(dims.At(axis).Int())
		place, position = append(place, strconv.Itoa(position%size)), position/size
	}
	slices.Reverse(place)
	return place
}
