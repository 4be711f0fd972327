package spare

import (
	"runtime"
	"slices"
	"testing"
	"weak"
)

func TestTablesAreZeroedAndApart(t *testing.T) {
	var pool Pool[int]
	for _, loans := range []*Loans{nil, {}, {}} {
		var tables [][]int
		for i, n := range []int{5, 0, 100, 5, mostLent, 7} {
			table := pool.Make(loans, n)
			if !slices.Equal(table, make([]int, n)) || cap(table) != n {
				t.Fatalf("table %d is not %d zeros with no room after them", i, n)
			}
			for j := range table {
				table[j] = i + 1
			}
			tables = append(tables, table)
		}
		for i, table := range tables {
			if slices.ContainsFunc(table, func(v int) bool { return v != i+1 }) {
				t.Errorf("table %d shares memory with a later one", i)
			}
		}
		loans.Return()
		loans.Return() // which must not give a table back twice
	}
}

func TestOnlyReturnedTablesAreLentAgain(t *testing.T) {
	var pool Pool[int]
	kept, reused := &pool.Make(new(Loans), 1)[0], false
	var last *int
	for range 100 { // a sync.Pool may drop what it is given
		var loans Loans
		first := &pool.Make(&loans, 1)[0]
		if first == kept {
			t.Fatal("a table was lent while it was still in use")
		}
		reused, last = reused || first == last, first
		loans.Return()
	}
	if !reused {
		t.Error("no table was lent again")
	}
}

func TestLoansAreBounded(t *testing.T) {
	var pool Pool[byte]
	var loans Loans
	for range 10 {
		pool.Make(&loans, mostLent/4)
	}
	if loans.elements != mostLent {
		t.Errorf("%d elements are on loan, want %d", loans.elements, mostLent)
	}
}

func TestReturnedTablesKeepNothingAlive(t *testing.T) {
	var pool Pool[*[64]byte]
	var loans Loans
	table := pool.Make(&loans, 2)
	table[1] = new([64]byte)
	held := weak.Make(table[1])
	loans.Return()
	shorter := pool.Make(&loans, 1)
	runtime.GC()
	if held.Value() != nil {
		t.Error("a table still refers to what an earlier input put in it")
	}
	runtime.KeepAlive(shorter)
}
