package ir

// A charClass is a set of bytes.
type charClass uint8

const (
	digit      charClass = 1 << iota
	hexDigit             // 0-9 a-f A-F
	wordChar             // what keywords are made of
	nameChar             // what unquoted names and labels are made of
	blank                // white space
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
	add(" \t\r\n", blank)
	add(`(){}[]";/`, structural)
	add("!", bang)
	return table
}()

// span returns the end of the run of bytes in class that starts at s[i].
func span(s string, i int, class charClass) int {
	for i < len(s) && classes[s[i]]&class != 0 {
		i++
	}
	return i
}
