package store

import (
	"context"

	"github.com/skillwright/skillwright/contracts"
)

func currentKey(skill contracts.SkillKey) string { return "current." + string(skill) }

// Current returns the skill's current version, or nils if it has none.
func (s *Store) Current(ctx context.Context, skill contracts.SkillKey) (*contracts.Current, *contracts.Version, error) {
	current, _, err := record[contracts.Current](ctx, s, currentKey(skill), contracts.CurrentFormat)
	if current == nil {
		return nil, nil, err
	}
	version, err := s.Version(ctx, current.Version)
	if err != nil {
		return nil, nil, err
	}
	return current, version, nil
}

// Swap makes next current if parent still is, and reports whether it did. An
// empty parent stands for a skill that has no version.
func (s *Store) Swap(ctx context.Context, parent contracts.Digest, next contracts.Current) (swapped bool, err error) {
	err = update(ctx, s, currentKey(next.Skill.Key()), contracts.CurrentFormat, func(c *contracts.Current) *contracts.Current {
		if swapped = c == nil && parent == "" || c != nil && c.Version == parent; !swapped {
			return nil
		}
		return &next
	})
	return swapped && err == nil, err
}
