package prose

import "testing"

func TestSpellings(t *testing.T) {
	for _, c := range []struct{ got, want string }{
		{Clip("glow", 4), "glow"},
		{Clip("glows", 4), "glow…"},
		{Clip("größe", 3), "gr…"},
		{Prefix("größe", 4), "grö"},
		{Count(0, "byte"), "0 bytes"},
		{Count(uint32(1), "byte"), "1 byte"},
		{Series(nil, "or"), ""},
		{Series([]string{"a"}, "or"), "a"},
		{Series([]string{"a", "b", "c"}, "or"), "a, b or c"},
	} {
		if c.got != c.want {
			t.Errorf("got %q, want %q", c.got, c.want)
		}
	}
}
