package record

// CompareCases divides two lists of case ids, each sorted bytewise, into what only one has and what both have.
func CompareCases(a, b []string) (onlyA, both, onlyB []string) {
	for len(a) > 0 && len(b) > 0 {
		switch {
		case a[0] == b[0]:
			both, a, b = append(both, a[0]), a[1:], b[1:]
		case a[0] < b[0]:
			onlyA, a = append(onlyA, a[0]), a[1:]
		default:
			onlyB, b = append(onlyB, b[0]), b[1:]
		}
	}
	return append(onlyA, a...), both, append(onlyB, b...)
}
