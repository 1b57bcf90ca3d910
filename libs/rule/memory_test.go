package rule

import (
	"fmt"
	"math/bits"
	"testing"
)

func TestMemoryAnswersAlikeBeforeAndAfterCompaction(t *testing.T) {
	var m Memory
	m.Add(`{"id":"Job_42","by":"M\u00fcller","log":"one\ntwo","cost":1.50,"path":"c:\\users"}`)
	for round := range 3 {
		for value, want := range map[string]bool{
			"Job_42": true, "#JOB_42": true, "Müller": true, "two": true, "1.5": true, "1.50": true, `c:\users`: true,
			"Job_4": false, "42": false, "Job_42 three": false,
		} {
			if m.Has(value) != want {
				t.Errorf("round %d: Has(%q) = %v", round, value, !want)
			}
		}
		for i := range maxRecent {
			m.Add(fmt.Sprintf("filler_%d_%d", round, i))
		}
	}
}

func TestMemoryKeepsFewSets(t *testing.T) {
	const texts = 100 * maxRecent
	for _, text := range []func(int) string{func(i int) string { return fmt.Sprint("t", i) }, func(int) string { return "" }} {
		var m Memory
		for i := range texts {
			m.Add(text(i))
		}
		if len(m.Older) > bits.Len(texts) {
			t.Errorf("%d texts like %q left %d sets", texts, text(0), len(m.Older))
		}
	}
}

func TestMemoryClonesGrowApart(t *testing.T) {
	var m Memory
	for i := range 4 * maxRecent {
		mine, theirs := fmt.Sprint("mine", i), fmt.Sprint("theirs", i)
		clone := m.Clone()
		m.Add(mine)
		clone.Add(theirs)
		if !m.Has(mine) || m.Has(theirs) || !clone.Has(theirs) || clone.Has(mine) {
			t.Fatalf("after %d texts, a memory and its clone share what is added", i)
		}
	}
}
