package trait

import "testing"

func TestSets(t *testing.T) {
	vec3 := Type{Traits: FixedVector | IEEEFloat | Bits32 | Count3}
	specialized := Type{Traits: LongVector | IEEEFloat | Bits32}
	for _, c := range []struct {
		set               Set
		text              string
		vec3, specialized bool
	}{
		{0, "a type", true, true},
		{Float | Scalar | Vector, "a float scalar or vector", true, true},
		{Float | Vector | Bits32 | Count2 | Count4, "a 32-bit float vector of 2 or 4 components", false, true},
		{Unsigned | Vector, "an unsigned integer vector", false, false},
		{Int | Array | Bits8 | Count3, "an 8-bit integer array of 3 elements", false, false},
		{Float | Matrix | Count3, "a float matrix of 3 columns", false, false},
	} {
		if c.set.String() != c.text || vec3.Is(c.set) != c.vec3 || specialized.Is(c.set) != c.specialized {
			t.Errorf("%q holds vec3: %v, a specialized vector: %v; want %+v",
				c.set, vec3.Is(c.set), specialized.Is(c.set), c)
		}
	}
}
