// Package timing measures operations.
package timing

import (
	"slices"
	"time"
)

// Median repeats the operation until it has run both this often and this long.
func Median(operation func(), leastRuns int, leastTime time.Duration) time.Duration {
	times := make([]time.Duration, 0, leastRuns)
	for spent := time.Duration(0); len(times) < leastRuns || spent < leastTime; {
		start := time.Now()
		operation()
		taken := time.Since(start)
		times = append(times, taken)
		spent += taken
	}
	slices.Sort(times)
	return times[(len(times)-1)/2]
}
