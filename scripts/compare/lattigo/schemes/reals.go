package main

import (
	"math"
	"slices"

	"github.com/tuneinsight/lattigo/v6/core/rlwe"
	"github.com/tuneinsight/lattigo/v6/schemes/ckks"
)

const (
	scaleBits = 47
	tolerance = 1e-4
)

// realSuite is CKKS, whose product includes its rescaling.
func realSuite(logN, primes int) suite {
	params := must(ckks.NewParametersFromLiteral(ckks.ParametersLiteral{
		LogN:            logN,
		LogQ:            append([]int{primeBits}, slices.Repeat([]int{scaleBits}, primes-1)...),
		LogP:            []int{primeBits},
		LogDefaultScale: scaleBits,
	}))
	generator := rlwe.NewKeyGenerator(params)
	secret, public := generator.GenKeyPairNew()
	encoder, encryptor := ckks.NewEncoder(params), rlwe.NewEncryptor(params, public)

	values := make([]float64, params.MaxSlots())
	for slot := range values {
		values[slot] = math.Sin(float64(slot)) / 2
	}
	plaintext := ckks.NewPlaintext(params, params.MaxLevel())
	check(encoder.Encode(values, plaintext))
	x, y := must(encryptor.EncryptNew(plaintext)), must(encryptor.EncryptNew(plaintext))

	return suite{"multiply_relin": func() operation {
		keys := rlwe.NewMemEvaluationKeySet(generator.GenRelinearizationKeyNew(secret))
		evaluator := ckks.NewEvaluator(params, keys)
		// Rescaling in place would drop a limb that the next product has to allocate again.
		product := ckks.NewCiphertext(params, 1, params.MaxLevel())
		result := ckks.NewCiphertext(params, 1, params.MaxLevel()-1)
		return operation{
			run: func() {
				check(evaluator.MulRelin(x, y, product))
				check(evaluator.Rescale(product, result))
			},
			isRight: func() bool {
				decoded := make([]float64, len(values))
				check(encoder.Decode(rlwe.NewDecryptor(params, secret).DecryptNew(result), decoded))
				return slices.EqualFunc(decoded, values, func(found, value float64) bool {
					return math.Abs(found-value*value) < tolerance
				})
			},
		}
	}}
}
