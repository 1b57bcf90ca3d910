package store

import (
	"context"
	"fmt"

	"github.com/skillwright/skillwright/contracts"
)

func learningKey(skill contracts.SkillKey) string { return "learning." + string(skill) }

// Learning returns what SetLearning last stored for the skill, or nil.
func (s *Store) Learning(ctx context.Context, skill contracts.SkillKey) (*contracts.Learning, error) {
	learning, _, err := record[contracts.Learning](ctx, s, learningKey(skill), contracts.LearningFormat)
	return learning, err
}

// SetLearning stores what the compiler has learned. The last writer wins: each
// value says which traces it covers, so an older one costs time and nothing else.
func (s *Store) SetLearning(ctx context.Context, skill contracts.SkillKey, learning *contracts.Learning) error {
	data, err := contracts.Marshal(learning)
	if err != nil {
		return err
	}
	if _, err := s.records.Put(ctx, learningKey(skill), data); err != nil {
		return fmt.Errorf("writing the record %s: %w", learningKey(skill), err)
	}
	return nil
}
