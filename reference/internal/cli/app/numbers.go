package app

import (
	"fmt"
	"strconv"
)

// Grouped writes a number with thousands commas.
func Grouped(n uint64) string {
	if n < 1000 {
		return strconv.FormatUint(n, 10)
	}
	return fmt.Sprintf("%s,%03d", Grouped(n/1000), n%1000)
}

// Count writes a number with its noun, as in "1 file" or "2 files".
func Count(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return Grouped(uint64(n)) + " " + noun + "s"
}
