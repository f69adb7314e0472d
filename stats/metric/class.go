package metric

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// class identifies a class however it is spelled: 1, 1.0 and TRUE are one class.
type class struct {
	text   string // empty for a number
	number float64
}

func classOf(label string) class {
	switch {
	case strings.EqualFold(label, "true"):
		return class{number: 1}
	case strings.EqualFold(label, "false"):
		return class{}
	case label != "" && strings.IndexByte("+-.0123456789", label[0]) >= 0:
		if number, err := strconv.ParseFloat(label, 64); err == nil && finite(number) {
			return class{number: number}
		}
	}
	return class{text: label}
}

// positiveClass is 1, or true, unless a label names it.
func positiveClass(label string) class {
	if label == "" {
		return class{number: 1}
	}
	return classOf(label)
}

// positiveLabel names the positive class for a metric that treats two classes unlike. A lone class column
// names it too, unless that goes against the sample's own choice, or against 1 being positive.
func (s Sample) positiveLabel(byClass classColumns) (string, error) {
	if len(byClass.columns) != 1 {
		return s.Positive, nil
	}
	name, k := byClass.columns[0].Name, byClass.classes[0]
	if k != positiveClass(s.Positive) && (s.Positive != "" || k == class{}) {
		need := "the positive class's probability, and " + name + " is another's; add that column, " +
			"or make this class the positive one"
		return "", lack{need, Remedy{NamePositive, strings.TrimPrefix(name, ClassPrefix)}}
	}
	return strings.TrimPrefix(name, ClassPrefix), nil
}

// positiveOfTwo checks that there are at most two classes and that it is plain which one is positive.
// It returns that one's position, or −1 if only the other occurs.
func positiveOfTwo(found []class, label string) (int, error) {
	at := slices.Index(found, positiveClass(label))
	switch {
	case len(found) > 2:
		return at, errNotBinary
	case label == "" && slices.ContainsFunc(found, func(k class) bool { return k != class{} && k != class{number: 1} }):
		return at, lack{"to know which class is positive; name it", namePositive}
	case at < 0 && len(found) == 2:
		return at, lack{fmt.Sprintf("a positive class, and %q is neither of the two; name one", label), namePositive}
	}
	return at, nil
}

// numbering numbers classes as they are met.
type numbering struct {
	classes []class
	numbers map[class]int
}

func (n *numbering) of(k class) int {
	if at := slices.Index(n.classes[:min(len(n.classes), fewClasses)], k); at >= 0 {
		return at
	}
	at, met := n.numbers[k]
	if !met {
		at, n.classes = len(n.classes), append(n.classes, k)
		if at == fewClasses {
			n.numbers = map[class]int{}
		}
		if at >= fewClasses {
			n.numbers[k] = at
		}
	}
	return at
}

// ofAll numbers a column. Most values are small whole numbers, which it looks up only once.
func (n *numbering) ofAll(c classes) []int {
	var ofSmall [64]int // from 1
	numbers := make([]int, len(c.Values))
	for i, v := range c.Values {
		small := int(v) & (len(ofSmall) - 1)
		if float64(small) != v {
			numbers[i] = n.of(c.at(i))
			continue
		}
		if ofSmall[small] == 0 {
			ofSmall[small] = 1 + n.of(c.at(i))
		}
		numbers[i] = ofSmall[small] - 1
	}
	return numbers
}

// fewClasses is how many are found sooner by a scan than by a map or a binary search.
const fewClasses = 8

// compare puts numbers first, in order, then text.
func (c class) compare(other class) int {
	return cmp.Or(strings.Compare(c.text, other.text), cmp.Compare(c.number, other.number))
}

// classes reads a complete column as classes.
type classes struct {
	Column
	ofLabel []class
}

func classesIn(c Column) classes {
	ofLabel := make([]class, len(c.Labels))
	for i, label := range c.Labels {
		ofLabel[i] = classOf(label)
	}
	return classes{c, ofLabel}
}

func (c *classes) at(i int) class {
	if c.Labels == nil {
		return class{number: c.Values[i]}
	}
	return c.ofLabel[int(c.Values[i])]
}

// named reports whether the column holds two or more classes, none of them a number.
func (c *classes) named() bool {
	return len(c.ofLabel) > 1 && !slices.ContainsFunc(c.ofLabel, func(k class) bool { return k.text == "" })
}

// classColumns are the prediction_<class> columns, in the order of their classes.
type classColumns struct {
	classes []class
	columns []Column
}

func (s Sample) classColumns() (classColumns, error) {
	var found classColumns
	for _, c := range s.Columns {
		label, ok := strings.CutPrefix(c.Name, ClassPrefix)
		if !ok {
			continue
		}
		k := classOf(label)
		at, taken := slices.BinarySearchFunc(found.classes, k, class.compare)
		if taken {
			return found, twoColumns("class", found.columns[at], c)
		}
		found.classes, found.columns = slices.Insert(found.classes, at, k), slices.Insert(found.columns, at, c)
	}
	return found, nil
}

// index returns the position of a class's column, or −1.
func (c classColumns) index(k class) int {
	if len(c.classes) <= fewClasses {
		return slices.Index(c.classes, k)
	}
	if at, ok := slices.BinarySearchFunc(c.classes, k, class.compare); ok {
		return at
	}
	return -1
}
