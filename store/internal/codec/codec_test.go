package codec

import (
	"math/rand/v2"
	"reflect"
	"slices"
	"testing"

	"ceteris/store/record"
)

// someScores has long streaks and short ones, with evidence that stays, rises or jumps.
func someScores(random *rand.Rand) (scores []Score) {
	s := Score{Run: 1}
	for range 1 + random.IntN(40) {
		s.Split += []int32{1, 1, 1, 5}[random.IntN(4)]
		s.Evidence = []int32{s.Evidence, s.Evidence + 1, s.Evidence + 1, 0}[random.IntN(4)]
		if s.Status, s.Value = record.Result, random.NormFloat64(); random.IntN(8) == 0 {
			s.Status, s.Value, s.Definition, s.Run = record.Marked|FromPredictions, 0, random.Int32N(3), s.Run+1
		}
		scores = append(scores, s)
	}
	return scores
}

func TestScoresComeBackAsTheyWere(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 500 {
		if scores := someScores(random); !slices.Equal(EncodeScores(scores).AppendTo(nil), scores) {
			t.Fatalf("%v came back as %v", scores, EncodeScores(scores).AppendTo(nil))
		}
	}
}

func somePiece(label string) *Piece {
	return &Piece{
		Attributes:  []Attribute{{7, "site", "x"}},
		Replicates:  []Replicate{{7, label, 0, 2}},
		Splits:      []Split{{11, "1"}, {12, "2"}},
		Evidence:    []record.Evidence{{}, {Fingerprint: label, Checksum: -5}},
		Series:      []Series{{Scores: EncodeScores([]Score{{Split: 1, Evidence: 1, Value: 0.5}})}},
		Predictions: []Prediction{{Split: 2, Evidence: 1, Data: "d", Origins: []Origin{{3, 4}}}},
		Memberships: []Membership{{Split: 1, Role: record.Train, Size: 9, Run: 3}},
	}
}

func TestPiecesAreReadAsOne(t *testing.T) {
	whole := NewPiece()
	err := Decode(Encode(somePiece("a").Describe), whole.Describe)
	if err != nil || !reflect.DeepEqual(whole, somePiece("a")) {
		t.Fatalf("%v: %+v", err, whole)
	}
	if err := Decode(Encode(somePiece("b").Describe), whole.Describe); err != nil {
		t.Fatal(err)
	}
	replicate, series, p := whole.Replicates[1], whole.Series[1], whole.Predictions[1]
	if replicate != (Replicate{7, "b", 2, 4}) || p.Split != 4 || whole.Evidence[p.Evidence].Fingerprint != "b" ||
		whole.Memberships[1].Split != 3 || series.SplitsBefore != 2 || series.EvidenceBefore != 1 {
		t.Errorf("%+v", whole)
	}
}

func TestABlobThatIsCutShortOrTooLongIsDamaged(t *testing.T) {
	data := Encode(somePiece("a").Describe)
	for n := range len(data) {
		if Decode(data[:n], NewPiece().Describe) == nil {
			t.Errorf("%d of %d bytes decoded", n, len(data))
		}
	}
	if Decode(append(data, 0), NewPiece().Describe) == nil {
		t.Error("a byte too many decoded")
	}
}
