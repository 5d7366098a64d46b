package ir

// A charClass is a set of bytes.
type charClass uint8

const (
	digit      charClass = 1 << iota
	hexDigit             // 0-9 a-f A-F
	wordChar             // what keywords are made of
	nameChar             // what unquoted names and labels are made of
	structural           // brackets, and what can hide one: the start of a string or comment
	bang                 // !
)

var classes = func() (table [256]charClass) {
	add := func(chars string, class charClass) {
		for _, c := range []byte(chars) {
			table[c] |= class
		}
	}
	add("0123456789", digit|hexDigit|wordChar|nameChar)
	add("abcdefABCDEF", hexDigit|wordChar|nameChar)
	add("ghijklmnopqrstuvwxyzGHIJKLMNOPQRSTUVWXYZ_", wordChar|nameChar)
	add("-$.", nameChar)
	add(`(){}[]";/`, structural)
	add("!", bang)
	return table
}()

func isDigit(c byte) bool { return '0' <= c && c <= '9' }

// span returns the end of the run of bytes in class that starts at s[i].
func span(s string, i int, class charClass) int {
	for i < len(s) && classes[s[i]]&class != 0 {
		i++
	}
	return i
}

// seekClass returns the offset of the first byte in class from s[i] on, or len(s).
func seekClass(s string, i int, class charClass) int {
	// Most bytes are not in the class, so four are tested with one branch.
	for ; i+4 <= len(s); i += 4 {
		w := s[i : i+4]
		if (classes[w[0]]|classes[w[1]]|classes[w[2]]|classes[w[3]])&class != 0 {
			break
		}
	}
	for i < len(s) && classes[s[i]]&class == 0 {
		i++
	}
	return i
}
