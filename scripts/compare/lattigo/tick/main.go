// Tick prints the project's unit of time in microseconds: one seventh of the time that Lattigo takes
// for a forward NTT of 32768 coefficients modulo a 50-bit prime, on one thread.
package main

import (
	"fmt"
	"log"
	"math/rand"
	"runtime"
	"slices"
	"time"

	"github.com/tuneinsight/lattigo/v6/ring"

	"hetool/lattigo/timing"
)

const (
	dimension   = 32768
	primeBits   = 50
	ticksPerNTT = 7
	passes      = 15
	runsPerPass = 501
)

// newRing returns the ring modulo the largest NTT-friendly prime of primeBits bits.
func newRing() (*ring.Ring, error) {
	const step = 2 * dimension
	prime := uint64(1)<<primeBits - step + 1
	for !ring.IsPrime(prime) {
		prime -= step
	}
	return ring.NewRing(dimension, []uint64{prime})
}

func main() {
	log.SetFlags(0)
	log.SetPrefix("tick: error: ")
	runtime.GOMAXPROCS(1)

	r, err := newRing()
	if err != nil {
		log.Fatal(err)
	}
	input, output := r.NewPoly(), r.NewPoly()
	for i := range input.Coeffs[0] {
		input.Coeffs[0][i] = rand.Uint64() % r.SubRings[0].Modulus
	}

	// The median drops interrupts; the best of several drops the slow phases of a shared machine.
	medians := make([]time.Duration, passes)
	for i := range medians {
		medians[i] = timing.Median(func() { r.NTT(input, output) }, runsPerPass, 0)
	}

	r.INTT(output, output)
	if !slices.Equal(input.Coeffs[0], output.Coeffs[0]) {
		log.Fatal("the inverse NTT does not undo the timed one")
	}
	fmt.Printf("%.1f\n", slices.Min(medians).Seconds()*1e6/ticksPerNTT)
}
