package growth

import (
	"cmp"
	"fmt"
	"math"
	"strconv"
	"strings"

	"github.com/binspect/binspect/internal/pick"
	"github.com/binspect/binspect/internal/render/doc"
)

// Options say how to rank, cut and judge the rows.
type Options struct {
	Order  Order
	Top    int // 0 keeps all the rows
	Limits []Limit
}

// A key is a figure, by its name in JSON and the heading of its column.
type key struct {
	name, heading string
	of            func(*Row) *Figure
	isPeak        bool // its total is the highest, and not the sum
}

func figureKeys() []key {
	return []key{
		{"size", "size", func(r *Row) *Figure { return &r.Size }, false},
		{"instruction_count", "instrs", func(r *Row) *Figure { return &r.Instructions }, false},
		{"block_count", "blocks", func(r *Row) *Figure { return &r.Blocks }, false},
		{"loop_count", "loops", func(r *Row) *Figure { return &r.Loops }, false},
		{"max_live", "live", func(r *Row) *Figure { return &r.MaxLive }, true},
		{"kernel_count", "kernels", func(r *Row) *Figure { return &r.Kernels }, false},
		{"register_count", "registers", func(r *Row) *Figure { return &r.Registers }, false},
	}
}

const interfaceKey = "interface_changed"

// allKeys adds the interface, which grows from 0 to 1 when it changes.
func allKeys() []key {
	return append(figureKeys(), key{name: interfaceKey, heading: "interface", of: func(r *Row) *Figure {
		changed := doc.Maybe[int]{Value: min(len(r.InterfaceChanges), 1), Present: r.InterfaceChanged.Present}
		return new(figureOf(doc.Some(0), changed))
	}})
}

// KeyNames returns the keys that rows can be ranked and judged by.
func KeyNames() []string {
	var names []string
	for _, k := range allKeys() {
		names = append(names, k.name)
	}
	return names
}

func keyNamed(name string) (key, error) {
	for _, k := range allKeys() {
		if k.name == name || strings.EqualFold(k.heading, name) { // a terminal may show it in capitals
			return k, nil
		}
	}
	return key{}, fmt.Errorf("no key %q; use %s", name, pick.Alternatives(KeyNames()))
}

// A measure is the growth of a figure, in its own unit or in percent.
type measure struct {
	key
	relative bool
}

func (m measure) growthOf(r *Row) float64 {
	if m.relative {
		return m.of(r).percent()
	}
	return float64(m.of(r).Growth.Value)
}

// An Order ranks rows.
type Order struct{ measure }

// ParseOrder reads KEY or KEY%.
func ParseOrder(text string) (Order, error) {
	name, relative := strings.CutSuffix(text, "%")
	k, err := keyNamed(name)
	return Order{measure{k, relative}}, err
}

// Compare puts the largest growth first, and settles a tie by size. The files
// that lack the figure come next, and last those that do not differ.
func (o Order) Compare(a, b *Row) int {
	class := func(r *Row) int {
		switch {
		case !r.Differs():
			return 2
		case !o.of(r).Growth.Present:
			return 1
		}
		return 0
	}
	bytes := func(r *Row) int { return r.Size.New.Value - r.Size.Old.Value }
	return cmp.Or(class(a)-class(b), cmp.Compare(o.growthOf(b), o.growthOf(a)), bytes(b)-bytes(a))
}

// A Limit is the most by which a figure of one file may grow.
type Limit struct {
	measure
	most float64
}

// ParseLimit reads KEY=N or KEY=N%.
func ParseLimit(text string) (Limit, error) {
	name, amount, _ := strings.Cut(text, "=")
	k, err := keyNamed(name)
	if err != nil {
		return Limit{}, err
	}
	number, relative := strings.CutSuffix(amount, "%")
	most, err := strconv.ParseFloat(number, 64)
	inRange := most >= 0 && !math.IsInf(most, 0)
	if err != nil || !inRange {
		return Limit{}, fmt.Errorf("%q needs a number of 0 or more, as in %s=100 or %[2]s=5%%", text, name)
	}
	return Limit{measure{k, relative}, most}, nil
}

// Key returns the JSON key of the figure.
func (l Limit) Key() string { return l.name }

// Applies reports whether a row has the figure.
func (l Limit) Applies(r *Row) bool { return l.of(r).Growth.Present }

// An Excess is a figure that grew past a limit.
type Excess struct {
	Key            string
	Value, Allowed int // what the new file has, and the most that it may have
	Words          string
}

// Excesses returns the limits that a row is past.
func (o *Options) Excesses(r *Row) []Excess {
	var excesses []Excess
	for _, l := range o.Limits {
		if l.growthOf(r) > l.most {
			excesses = append(excesses, l.excess(r))
		}
	}
	return excesses
}

func (l Limit) excess(r *Row) Excess {
	f := *l.of(r)
	room, limit := l.most, strconv.FormatFloat(l.most, 'f', -1, 64)
	if l.relative {
		room, limit = l.most*float64(f.Old.Value)/100, limit+"%"
	}
	var words doc.Text
	if l.name == interfaceKey {
		writeInterface(words.Plain("the interface changed: "), r.InterfaceChanges)
	} else {
		words.Plain(fmt.Sprintf("%s grew from %d to %d", l.name, f.Old.Value, f.New.Value))
		if f.Old.Value > 0 {
			words.Plain(" (" + spellPercent(f) + ")")
		}
		words.Plain("; the limit is +" + limit)
	}
	return Excess{l.name, f.New.Value, f.Old.Value + int(room), string(words.Buf)}
}
