package main

import (
	"slices"

	"github.com/tuneinsight/lattigo/v6/core/rlwe"
	"github.com/tuneinsight/lattigo/v6/schemes/bgv"
)

const plainModulus = 65537

// integerSuite is FV if its product is scale-invariant, and BGV otherwise.
func integerSuite(logN, primes int, scaleInvariant bool) suite {
	params := must(bgv.NewParametersFromLiteral(bgv.ParametersLiteral{
		LogN:             logN,
		LogQ:             slices.Repeat([]int{primeBits}, primes),
		LogP:             []int{primeBits},
		PlaintextModulus: plainModulus,
	}))
	generator := rlwe.NewKeyGenerator(params)
	secret, public := generator.GenKeyPairNew()
	encoder := bgv.NewEncoder(params)
	encryptor, decryptor := rlwe.NewEncryptor(params, public), rlwe.NewDecryptor(params, secret)

	values := make([]uint64, params.MaxSlots())
	for slot := range values {
		values[slot] = uint64(1+slot*slot/3) % plainModulus
	}
	plaintext := bgv.NewPlaintext(params, params.MaxLevel())
	check(encoder.Encode(values, plaintext))
	x, y := must(encryptor.EncryptNew(plaintext)), must(encryptor.EncryptNew(plaintext))

	result := bgv.NewCiphertext(params, 1, params.MaxLevel())
	decrypted, decoded := bgv.NewPlaintext(params, params.MaxLevel()), make([]uint64, len(values))
	decrypt := func(ciphertext *rlwe.Ciphertext) {
		decryptor.Decrypt(ciphertext, decrypted)
		check(encoder.Decode(decrypted, decoded))
	}
	resultIs := func(expected []uint64) func() bool {
		return func() bool {
			decrypt(result)
			return slices.Equal(decoded, expected)
		}
	}

	return suite{
		"encrypt": func() operation {
			return operation{func() { check(encryptor.Encrypt(plaintext, result)) }, resultIs(values)}
		},
		"decrypt_decode": func() operation {
			clear(decoded)
			return operation{func() { decrypt(x) }, func() bool { return slices.Equal(decoded, values) }}
		},
		"multiply_relin": func() operation {
			keys := rlwe.NewMemEvaluationKeySet(generator.GenRelinearizationKeyNew(secret))
			evaluator := bgv.NewEvaluator(params, keys, scaleInvariant)
			squares := make([]uint64, len(values))
			for slot, value := range values {
				squares[slot] = value * value % plainModulus
			}
			return operation{func() { check(evaluator.MulRelin(x, y, result)) }, resultIs(squares)}
		},
		"rotate": func() operation {
			key := generator.GenGaloisKeyNew(params.GaloisElementForColRotation(1), secret)
			evaluator := bgv.NewEvaluator(params, rlwe.NewMemEvaluationKeySet(nil, key), scaleInvariant)
			var rotated []uint64
			for row := range slices.Chunk(values, len(values)/2) {
				rotated = slices.Concat(rotated, row[1:], row[:1])
			}
			return operation{func() { check(evaluator.RotateColumns(x, 1, result)) }, resultIs(rotated)}
		},
	}
}
