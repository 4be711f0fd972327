package match

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"

	"github.com/binspect/binspect/internal/finding"
	"github.com/binspect/binspect/internal/prose"
	"github.com/binspect/binspect/internal/spirv/resource"
)

// Link is the locations between two stages.
type Link struct {
	From, To *Stage
	Pairs    []Pair // by location and component
}

// Pair is an input and the output that it meets. Either may be nil.
type Pair struct {
	Output, Input *resource.Interface
	Marks         []Mark
}

// Lead returns the variable whose location the pair goes by.
func (p *Pair) Lead() *resource.Interface { return cmp.Or(p.Input, p.Output) }

var (
	inputMissing = declare("input-missing", finding.Error, "Nothing writes some component of an input.",
		`Every component of every input with a location needs an output of the stage before,
even if the input is never read. Stages are matched by location and component, never by
name. A vec3 that meets a vec4 leaves the last component without one.`)
	inputType = declare("input-type", finding.Error, "An input and its output differ in their scalar type.",
		`Nothing is converted between stages: floats and integers, widths and signedness must
all agree. The validation layer overlooks signedness, but the specification does not.`)
	inputShape = declare("input-shape", finding.Error, "An input has the right components, but not its output's type.",
		`An input must start where an output does, and have the same type. A vector does not
match scalars, nor a matrix its columns, nor a block plain variables. Declare both sides
alike, best from one shared header.`)
	inputDecoration = declare("input-decoration", finding.Error,
		"Only one side of a location is per patch, or per primitive.",
		`Patch and PerPrimitiveEXT decide how many values a location has, so both stages must
state them. Interpolation and precision may differ.`)
	outputWider = declare("output-wider", finding.Warning, "A vector is read as a shorter vector.",
		`This is legal only with the feature maintenance4, which is core in Vulkan 1.3 but must
still be enabled. Otherwise give both sides the same number of components.`)
	outputUnused = declare("output-unused", finding.Warning, "The next stage has no input for an output.",
		`This is legal, and a driver may remove the work. It is often a sign of a location that
was changed on one side only.`)
)

// linker matches the inputs of one stage with the outputs of another.
type linker struct {
	*Pipeline
	Link
	written map[slotKey]slot
	read    map[*resource.Interface]bool
}

func (p *Pipeline) link(from, to *Stage) error {
	outputs, err := slotsOf(from, from.Outputs)
	if err != nil {
		return err
	}
	inputs, err := slotsOf(to, to.Inputs)
	if err != nil {
		return err
	}
	l := linker{p, Link{From: from, To: to}, map[slotKey]slot{}, map[*resource.Interface]bool{}}
	for _, s := range slices.Backward(slices.Concat(outputs...)) {
		l.written[s.slotKey] = s
	}
	for i, slots := range inputs {
		if to.Inputs[i].Location.Present {
			l.addInput(&to.Inputs[i], slots)
		}
	}
	shown := map[*resource.Interface]bool{}
	for _, pair := range l.Pairs {
		shown[pair.Output] = true
	}
	for i, slots := range outputs {
		if output := &from.Outputs[i]; output.Location.Present && !shown[output] {
			l.addLoneOutput(output, len(slots) > 0 && !l.read[output])
		}
	}
	slices.SortStableFunc(l.Pairs, func(a, b Pair) int {
		x, y := a.Lead(), b.Lead()
		return cmp.Or(cmp.Compare(x.Location.Value, y.Location.Value), cmp.Compare(x.Component.Value, y.Component.Value))
	})
	p.Links = append(p.Links, l.Link)
	return nil
}

// source returns the output's slot for an input's, of its own kind if there is one.
func (l *linker) source(key slotKey) (slot, bool) {
	if s, ok := l.written[key]; ok {
		return s, true
	}
	key.patch = !key.patch
	s, ok := l.written[key]
	return s, ok
}

func (l *linker) addInput(input *resource.Interface, slots []slot) {
	pair := Pair{Input: input}
	for _, s := range slots {
		if source, ok := l.source(s.slotKey); ok {
			pair.Output, l.read[source.owner] = cmp.Or(pair.Output, source.owner), true
		}
	}
	if mark := l.judge(pair, slots); mark.Rule != nil {
		var notes []string
		if pair.Output != nil {
			notes = []string{fmt.Sprintf("%s writes %s, in %s", l.From.Model, describe(pair.Output), l.From.File)}
		}
		message := fmt.Sprintf("%s reads %s: %s", l.To.Model, describe(input), mark.Text)
		if l.report(mark.Rule, l.To, input.Variable, message, notes...) {
			pair.Marks = []Mark{mark}
		}
	}
	l.Pairs = append(l.Pairs, pair)
}

func (l *linker) addLoneOutput(output *resource.Interface, unused bool) {
	pair := Pair{Output: output}
	message := fmt.Sprintf("%s writes %s, but %s has no input there", l.From.Model, describe(output), l.To.Model)
	if unused && l.report(outputUnused, l.From, output.Variable, message) {
		pair.Marks = []Mark{{outputUnused, "nothing reads it"}}
	}
	l.Pairs = append(l.Pairs, pair)
}

func describe(v *resource.Interface) string {
	text := fmt.Sprintf("%s %s at location %d", clip(v.Spell()), clip(v.Label()), v.Location.Value)
	if v.Component.Value != 0 {
		text += fmt.Sprint(", component ", v.Component.Value)
	}
	return text
}

// judge returns the first rule that an input breaks, or the zero Mark.
func (l *linker) judge(pair Pair, slots []slot) Mark {
	if len(slots) == 0 { // its type is not known
		return Mark{}
	}
	var (
		missing           []slot
		mistyped, unequal Mark
	)
	for _, s := range slots {
		switch source, ok := l.source(s.slotKey); {
		case !ok:
			missing = append(missing, s)
		case source.leaf.Numbers.Scalar != s.leaf.Numbers.Scalar:
			text := source.leaf.Numbers.Scalar + " is read as " + s.leaf.Numbers.Scalar + inMember(s)
			mistyped = cmp.Or(mistyped, Mark{inputType, text})
		case source.leaf.Patch != s.leaf.Patch:
			unequal = cmp.Or(unequal, l.onlyOneSide("patch", s.leaf.Patch))
		case source.leaf.PerPrimitive != s.leaf.PerPrimitive:
			unequal = cmp.Or(unequal, l.onlyOneSide("primitive", s.leaf.PerPrimitive))
		}
	}
	if len(missing) > 0 {
		return Mark{inputMissing, "nothing writes " + describeMissing(missing, pair)}
	}
	shape := compareShapes(pair.Output, pair.Input)
	if shape.Rule == inputShape {
		return cmp.Or(mistyped, shape)
	}
	return cmp.Or(mistyped, unequal, shape)
}

func (l *linker) onlyOneSide(kind string, onInput bool) Mark {
	side := l.From
	if onInput {
		side = l.To
	}
	return Mark{inputDecoration, "only " + side.Model + " has it per " + kind}
}

func inMember(s slot) string {
	if s.leaf == &s.owner.Signal || !s.leaf.Name.Present {
		return ""
	}
	return ", in " + clip(s.leaf.Name.Value)
}

// describeMissing names what is missing of the first location that lacks anything.
func describeMissing(missing []slot, pair Pair) string {
	if pair.Output == nil {
		return "it"
	}
	var components []string
	for _, s := range missing[:min(len(missing), componentsPerLocation)] {
		if s.location == missing[0].location {
			components = append(components, strconv.FormatUint(s.component, 10))
		}
	}
	text := prose.Plural(len(components), "component") + " " + prose.Series(components, "and")
	if pair.Input.LocationCount > 1 {
		text += fmt.Sprint(" of location ", missing[0].location)
	}
	return text + inMember(missing[0])
}

func compareShapes(output, input *resource.Interface) Mark {
	isVector := func(v *resource.Interface) bool {
		return len(v.Array) == 0 && v.Numbers.Columns == 1 && v.Numbers.Rows > 1
	}
	readAs := func() string { return kindOf(output) + " is read as " + kindOf(input) }
	switch {
	case output.Location != input.Location || output.Component != input.Component:
		return Mark{inputShape, "it starts inside " + clip(output.Label())}
	case equal(&output.Signal, &input.Signal):
		return Mark{}
	case isVector(output) && isVector(input) && output.Numbers.Rows > input.Numbers.Rows:
		return Mark{outputWider, readAs()}
	case kindOf(output) == kindOf(input):
		return Mark{inputShape, "the members differ"}
	}
	return Mark{inputShape, readAs()}
}

func kindOf(v *resource.Interface) string {
	switch {
	case v.IsBlock:
		return "a block" + v.Brackets()
	case v.Type == resource.TypeStruct:
		return "a struct" + v.Brackets()
	}
	return v.Type + v.Brackets()
}

func equal(a, b *resource.Signal) bool {
	return a.SameAs(b.Shape) && a.IsBlock == b.IsBlock && a.Location == b.Location && a.Component == b.Component &&
		slices.EqualFunc(a.Members, b.Members, func(x, y resource.Signal) bool { return equal(&x, &y) })
}
