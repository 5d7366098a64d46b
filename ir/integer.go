package ir

import (
	"math"
	"math/big"
	"strings"
)

// maxExactDigits is the length up to which every decimal number fits in 64 bits.
const maxExactDigits = 18

// isHex reports whether an integer is written as u0xFF or s0xFF.
func isHex(integer string) bool { return integer[0] == 'u' || integer[0] == 's' }

// integer returns the value of the token in a type of some width.
func (l *lexer) integer(width int32) int64 {
	if len(l.text) > maxExactDigits || isHex(l.text) {
		return wideInt(l.text, width)
	}
	return signExtend(l.num, width)
}

func signExtend(n int64, width int32) int64 {
	shift := uint(64 - min(width, 64))
	return n << shift >> shift
}

// wideInt is integer for a long decimal literal, or a hexadecimal one.
func wideInt(text string, width int32) int64 {
	base := 10
	digits := strings.TrimLeft(text, "+-")
	if isHex(text) {
		base = 16
		digits = text[len("u0x"):]
	}
	// No digit before the last 128 has a bearing on the low 128 bits.
	cut := max(len(digits)-128, 0)
	huge := strings.TrimLeft(digits[:cut], "0") != ""
	n, ok := new(big.Int).SetString(digits[cut:], base)
	if !ok {
		return 0
	}
	one := big.NewInt(1)
	switch {
	case text[0] == '-':
		n.Neg(n)
	case text[0] == 's' && n.Sign() > 0: // its highest set bit is the sign
		n.Sub(n, new(big.Int).Lsh(one, uint(n.BitLen())))
	}
	if w := int(width); w > 0 && (w <= 128 || !huge && w <= n.BitLen()) {
		modulus := new(big.Int).Lsh(one, uint(w))
		n.Mod(n, modulus)
		if n.Bit(w-1) == 1 {
			n.Sub(n, modulus)
		}
		huge = false
	}
	switch {
	case n.IsInt64() && !huge:
		return n.Int64()
	case n.Sign() < 0:
		return math.MinInt64
	}
	return math.MaxInt64
}
