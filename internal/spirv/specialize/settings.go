package specialize

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/binspect/binspect/internal/pick"
	"github.com/binspect/binspect/internal/prose"
	"github.com/binspect/binspect/internal/spirv"
)

// Setting gives a specialization constant a value, as --spec does.
type Setting struct {
	Key   string // a SpecId, or a constant's name
	Value string
}

// ParseSetting reads ID=VALUE.
func ParseSetting(text string) (Setting, error) {
	i := strings.LastIndexByte(text, '=')
	if i <= 0 || i == len(text)-1 {
		return Setting{}, errors.New("it takes ID=VALUE, where ID is a SpecId or a constant's name, as in 0=128")
	}
	return Setting{text[:i], text[i+1:]}, nil
}

// With evaluates the module anew, with some constants set and the rest at their
// defaults. The last setting of a constant counts. One that names no constant,
// or whose value does not fit its type, is an error.
func (c *Constants) With(settings []Setting) (*Constants, error) {
	if len(settings) == 0 {
		return c, nil
	}
	set := map[uint32]uint64{}
	for _, s := range settings {
		named := c.Named(s.Key)
		if len(named) == 0 {
			return nil, fmt.Errorf("--spec %s=%s: %s", s.Key, s.Value, c.describeUnknown(s.Key))
		}
		for _, p := range named {
			bits, err := parseValue(p.Default.Type, s.Value)
			if err != nil {
				return nil, fmt.Errorf("--spec %s=%s: %s %w", s.Key, s.Value, c.mention(p), err)
			}
			set[p.SpecID] = bits
		}
	}
	return evaluate(c.m, set), nil
}

// Named returns the constants that the key of a Setting stands for.
func (c *Constants) Named(key string) []Parameter {
	specID, err := strconv.ParseUint(key, 10, 32)
	return slices.DeleteFunc(slices.Clone(c.Parameters), func(p Parameter) bool {
		if err == nil {
			return uint64(p.SpecID) != specID
		}
		return c.m.Name(p.ID) != key
	})
}

func (c *Constants) mention(p Parameter) string {
	number := strconv.FormatUint(uint64(p.SpecID), 10)
	if name := c.m.Name(p.ID); name != "" {
		return "constant " + number + " (" + prose.Clip(name, spirv.MaxSpokenName) + ")"
	}
	return "constant " + number
}

func (c *Constants) describeUnknown(key string) string {
	const maxListed = 12
	if len(c.Parameters) == 0 {
		return "the module has no specialization constants"
	}
	var names, listed []string
	for _, p := range c.Parameters {
		names = append(names, prose.Clip(c.m.Name(p.ID), spirv.MaxSpokenName))
		listed = append(listed, strings.TrimPrefix(c.mention(p), "constant "))
	}
	near := pick.Near(key, slices.DeleteFunc(names, func(name string) bool { return name == "" }))
	if len(near) > 0 && strings.Trim(key, "0123456789") != "" {
		return "no such specialization constant; did you mean " + pick.Alternatives(near) + "?"
	}
	if listed = slices.Compact(listed); len(listed) > maxListed {
		listed = append(listed[:maxListed], fmt.Sprint(len(listed)-maxListed, " more"))
	}
	return "no such specialization constant; the module has " + prose.Series(listed, "and")
}

// parseValue returns the bits of a value. Its error continues a sentence that
// starts with the constant.
func parseValue(t spirv.Type, text string) (uint64, error) {
	base, width := 10, int(t.Width()) // a leading 0 does not mean octal
	if strings.ContainsAny(text, "xX") {
		base = 0
	}
	format, isFloat := floatFormatOf(t)
	switch {
	case t.IsBool():
		on, err := strconv.ParseBool(text)
		if err != nil {
			return 0, errors.New("takes true or false")
		}
		if on {
			return 1, nil
		}
		return 0, nil
	case isFloat:
		f, err := strconv.ParseFloat(text, max(width, 32))
		overflows := !math.IsInf(f, 0) && math.IsInf(format.read(format.write(f)), 0)
		if err != nil || overflows {
			return 0, fmt.Errorf("takes a number that fits a %d-bit float", width)
		}
		return format.write(f), nil
	case width < 1 || width > 64:
		return 0, errors.New("has a type that cannot be set")
	case t.IsSigned():
		n, err := strconv.ParseInt(text, base, width)
		if err != nil {
			largest := int64(math.MaxInt64) >> (64 - width)
			return 0, fmt.Errorf("takes an integer from %d to %d", -largest-1, largest)
		}
		return uint64(n), nil
	}
	n, err := strconv.ParseUint(text, base, width)
	if err != nil {
		return 0, fmt.Errorf("takes an integer from 0 to %d", uint64(math.MaxUint64)>>(64-width))
	}
	return n, nil
}
