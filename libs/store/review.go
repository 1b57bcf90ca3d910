package store

import (
	"context"
	"fmt"

	"github.com/tidwall/gjson"

	"github.com/skillwright/skillwright/contracts"
	"github.com/skillwright/skillwright/libs/synopsis"
)

// verboseReviewFormat has a verdict for every trace, in the place of their synopsis.
const verboseReviewFormat = "skillwright.review/1"

// Review returns the review that has the digest, in the current format.
func (s *Store) Review(ctx context.Context, d contracts.Digest) (*contracts.Review, error) {
	data, err := s.Read(ctx, contracts.Payload{Digest: d})
	if err != nil {
		return nil, err
	}
	review, err := decodeReview(data)
	if err != nil {
		return nil, fmt.Errorf("reading the review %s: %w", d.Short(), err)
	}
	return review, nil
}

func decodeReview(data []byte) (*contracts.Review, error) {
	if gjson.GetBytes(data, "format").Str != verboseReviewFormat {
		return contracts.Decode[contracts.Review](data, contracts.ReviewFormat)
	}
	verbose, err := contracts.Decode[struct {
		Check    contracts.Check                        `json:"check"`
		Verdicts map[contracts.Digest]contracts.Verdict `json:"verdicts"`
	}](data, verboseReviewFormat)
	if err != nil {
		return nil, err
	}
	runs := synopsis.NewBuilder()
	for digest, v := range verbose.Verdicts {
		runs.Add(digest, &v)
	}
	return &contracts.Review{Format: contracts.ReviewFormat, Check: verbose.Check, Synopsis: runs.Synopsis()}, nil
}
