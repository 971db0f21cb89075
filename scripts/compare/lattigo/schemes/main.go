// Schemes times Lattigo on one thread, checks each result, and prints the median seconds as JSON.
//
// Usage: schemes bfv|bgv|ckks DIMENSION PRIMES OPERATION...
//
// PRIMES does not count the one special prime. The names are those of hetool bench.
package main

import (
	"encoding/json"
	"log"
	"math/bits"
	"os"
	"runtime"
	"strconv"
	"time"

	"hetool/lattigo/timing"
)

const (
	primeBits  = 49
	leastRuns  = 3
	sampleTime = 500 * time.Millisecond
)

// An operation writes to outputs that exist beforehand.
type operation struct {
	run     func()
	isRight func() bool
}

// A suite prepares an operation, with its keys, only if it is asked for.
type suite map[string]func() operation

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}

func must[T any](value T, err error) T {
	check(err)
	return value
}

func newSuite(scheme string, dimension, primes int) suite {
	if bits.OnesCount(uint(dimension)) != 1 || primes < 2 {
		log.Fatalf("expected a power of two and at least 2 primes, found %d and %d", dimension, primes)
	}
	logN := bits.TrailingZeros(uint(dimension))
	switch scheme {
	case "bfv", "bgv":
		return integerSuite(logN, primes, scheme == "bfv")
	case "ckks":
		return realSuite(logN, primes)
	}
	log.Fatalf("expected bfv, bgv or ckks, found %q", scheme)
	return nil
}

func main() {
	log.SetFlags(0)
	log.SetPrefix("lattigo: error: ")
	runtime.GOMAXPROCS(1)
	if len(os.Args) < 5 {
		log.Fatal("expected SCHEME DIMENSION PRIMES OPERATION...")
	}

	operations := newSuite(os.Args[1], must(strconv.Atoi(os.Args[2])), must(strconv.Atoi(os.Args[3])))
	seconds := map[string]float64{}
	for _, name := range os.Args[4:] {
		prepare, known := operations[name]
		if !known {
			log.Fatalf("%s has no operation %q", os.Args[1], name)
		}
		timed := prepare()
		// Neither the garbage of key generation nor the filling of buffer pools belongs in the sample.
		runtime.GC()
		timed.run()
		seconds[name] = timing.Median(timed.run, leastRuns, sampleTime).Seconds()
		if !timed.isRight() {
			log.Fatalf("%s gave a wrong result", name)
		}
	}
	check(json.NewEncoder(os.Stdout).Encode(seconds))
}
